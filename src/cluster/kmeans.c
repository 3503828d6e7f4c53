#include "cluster/kmeans.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

#define MAX_ROUNDS 20
/* Seeds are chosen among this many of the farthest points between passes over all of them. */
#define SHORTLIST 512

static float
squared_distance (const float *a, const float *b, guint count)
{
  return fc_dot (a, a, count) + fc_dot (b, b, count) - 2 * fc_dot (a, b, count);
}

/* Adds seeds from the shortlist for as long as no point outside it could be farther. */
static void
add_seeds (const FcMatrix *points, float *distances, guint k, GArray *seeds)
{
  g_autofree guint *order = fc_order_descending (distances, points->rows);
  guint count = MIN (SHORTLIST, points->rows);
  float bar = count < points->rows ? 0.9F * distances[order[count]] : -INFINITY;

  do {
    guint farthest = order[0];
    for (guint i = 1; i < count; i++)
      if (distances[order[i]] > distances[farthest])
        farthest = order[i];
    if (distances[farthest] < bar)
      return;
    g_array_append_val (seeds, farthest);
    for (guint i = 0; i < count; i++) {
      float distance = squared_distance (
          fc_matrix_row (points, order[i]), fc_matrix_row (points, farthest), points->columns);
      distances[order[i]] = CLAMP (distance, 0, distances[order[i]]);
    }
  } while (seeds->len < k);
}

static FcMatrix *
seed_centres (const FcMatrix *points, guint k)
{
  g_autoptr (GArray) seeds = fc_array_new (guint);
  g_autofree float *distances = g_new (float, points->rows);

  for (guint i = 0; i < points->rows; i++)
    distances[i] = G_MAXFLOAT;
  while (seeds->len < k) {
    guint n_old = seeds->len;
    add_seeds (points, distances, k, seeds);
    g_autoptr (FcMatrix) added =
        fc_matrix_select_rows (points, fc_array_at (seeds, guint, n_old), seeds->len - n_old);
    g_autoptr (FcNeighbours) nearest = fc_neighbours_find (points, added, 1, FC_BY_DISTANCE, NULL);
    for (guint i = 0; i < points->rows; i++)
      distances[i] = MIN (distances[i], -fc_neighbours_of (nearest, i)->score);
  }
  return fc_matrix_select_rows (points, fc_array_at (seeds, guint, 0), k);
}

guint *
fc_kmeans (const FcMatrix *points, guint k)
{
  g_autoptr (FcMatrix) centres = seed_centres (points, k);
  guint *labels = g_new0 (guint, points->rows);

  for (int round = 0; round < MAX_ROUNDS; round++) {
    g_autoptr (FcNeighbours) nearest =
        fc_neighbours_find (points, centres, 1, FC_BY_DISTANCE, NULL);
    g_autofree guint *sizes = g_new0 (guint, k);
    guint n_moved = 0;

    for (guint i = 0; i < points->rows; i++) {
      guint label = fc_neighbours_of (nearest, i)->index;
      n_moved += label != labels[i];
      labels[i] = label;
      /* A running mean; an empty cluster keeps its centre. */
      float share = 1 / (float) ++sizes[label];
      fc_scale (fc_matrix_row (centres, label), 1 - share, points->columns);
      fc_add_scaled (
          fc_matrix_row (centres, label), share, fc_matrix_row (points, i), points->columns);
    }
    if (n_moved <= points->rows / 1000)
      break;
  }
  return labels;
}
