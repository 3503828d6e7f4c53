#include "cluster/kmeans.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

#define MAX_ROUNDS 20
/* Small problems get several starts, up to about this many multiplications in a round of all. */
#define MAX_STARTS 10
#define WORK_FOR_STARTS 3e7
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
seed_centres (const FcMatrix *points, guint k, guint first)
{
  g_autoptr (GArray) seeds = fc_array_new (guint);
  g_autofree float *distances = g_new (float, points->rows);

  for (guint i = 0; i < points->rows; i++)
    distances[i] = i == first ? G_MAXFLOAT : G_MAXFLOAT / 2;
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

/* Returns the sum of squared distances. */
static double
settle (const FcMatrix *points, guint k, guint first_seed, guint *labels)
{
  g_autoptr (FcMatrix) centres = seed_centres (points, k, first_seed);
  double spread = 0;

  for (int round = 0; round < MAX_ROUNDS; round++) {
    g_autoptr (FcNeighbours) nearest =
        fc_neighbours_find (points, centres, 1, FC_BY_DISTANCE, NULL);
    g_autofree guint *sizes = g_new0 (guint, k);
    guint n_moved = 0;

    spread = 0;

    for (guint i = 0; i < points->rows; i++) {
      guint label = fc_neighbours_of (nearest, i)->index;
      spread -= fc_neighbours_of (nearest, i)->score;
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
  return spread;
}

guint *
fc_kmeans (const FcMatrix *points, guint k)
{
  guint n_starts =
      (guint) CLAMP (WORK_FOR_STARTS / points->rows / points->columns / k, 1, MAX_STARTS);
  double least_spread = INFINITY;
  guint *best = NULL;

  for (guint start = 0; start < n_starts; start++) {
    g_autofree guint *labels = g_new0 (guint, points->rows);
    double spread = settle (points, k, start * points->rows / n_starts, labels);
    if (!best || spread < least_spread) {
      least_spread = spread;
      g_free (best);
      best = g_steal_pointer (&labels);
    }
  }
  return best;
}
