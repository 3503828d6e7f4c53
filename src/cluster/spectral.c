#include "cluster/spectral.h"

#include "base/order.h"
#include "cluster/clusters.h"
#include "cluster/eigen.h"
#include "cluster/kmeans.h"
#include "cluster/ncut.h"
#include "cluster/neighbours.h"

#include <math.h>

#define DENSE_NODES 512
#define SPARSE_NEIGHBOURS 32

/* Two rows can be equal, so this share of the median squared distance is added to each. */
#define DISTANCE_FLOOR 0.01F

guint
fc_graph_neighbour_count (guint n_nodes)
{
  return n_nodes <= DENSE_NODES ? n_nodes : SPARSE_NEIGHBOURS;
}

guint *
fc_spectral (const FcGraph *graph, guint k, GError **error)
{
  guint n = graph->n_nodes;
  g_autoptr (FcMatrix) vectors = fc_laplacian_eigenvectors (graph, k - 1, error);
  if (!vectors)
    return NULL;

  g_autoptr (FcMatrix) points = fc_matrix_new (n, k);
  g_autofree float *first = g_new (float, n);
  for (guint i = 0; i < n; i++)
    first[i] = sqrtf (fc_graph_degree (graph, i));
  fc_normalise (first, n);
  for (guint i = 0; i < n; i++) {
    fc_matrix_row (points, i)[0] = first[i];
    memcpy (fc_matrix_row (points, i) + 1, fc_matrix_row (vectors, i), (k - 1) * sizeof (float));
  }
  g_clear_pointer (&vectors, g_free);
  fc_matrix_normalise_rows (points);
  return fc_kmeans (points, k);
}

/* Merges the two parts with the most weight between them for their volumes. */
static void
merge_densest (FcMatrix *between, float *volumes, guint *labels, guint n_nodes)
{
  guint kept = 0, gone = 0, count = between->rows;
  float densest = -1;

  for (guint a = 0; a < count; a++) {
    for (guint b = a + 1; volumes[a] > 0 && b < count; b++) {
      float density =
          volumes[b] > 0 ? fc_matrix_row (between, a)[b] / (volumes[a] * volumes[b]) : -1;
      if (density > densest) {
        densest = density;
        kept = a;
        gone = b;
      }
    }
  }
  for (guint i = 0; i < count; i++)
    fc_matrix_row (between, i)[kept] = fc_matrix_row (between, kept)[i] +=
        fc_matrix_row (between, gone)[i];
  volumes[kept] += volumes[gone];
  volumes[gone] = 0;
  for (guint i = 0; i < n_nodes; i++)
    labels[i] = labels[i] == gone ? kept : labels[i];
}

guint *
fc_spectral_then_merge (const FcGraph *graph, guint k, GError **error)
{
  guint n = graph->n_nodes, n_parts = MIN (k + k / 3, n - 1);
  guint *labels = fc_spectral (graph, n_parts, error);
  if (!labels)
    return NULL;

  n_parts = fc_renumber (labels, n, n_parts);
  g_autoptr (FcMatrix) between = fc_matrix_new (n_parts, n_parts);
  g_autofree float *volumes = g_new0 (float, n_parts);
  for (guint i = 0; i < n; i++) {
    volumes[labels[i]] += fc_graph_degree (graph, i) + 1e-6F;
    fc_graph_for_edges (graph, i, edge)
      fc_matrix_row (between, labels[i])[labels[graph->neighbours[edge]]] += graph->weights[edge];
  }
  for (guint left = n_parts; left > k; left--)
    merge_densest (between, volumes, labels, n);
  fc_renumber (labels, n, n_parts);
  return labels;
}

/* From each row to the one half the matrix away: rows are in no meaningful order. */
static float
median_squared_distance (const FcMatrix *points)
{
  guint n = points->rows, width = points->columns;
  g_autofree float *distances = g_new (float, n);

  for (guint i = 0; i < n; i++) {
    const float *a = fc_matrix_row (points, i), *b = fc_matrix_row (points, (i + n / 2) % n);
    distances[i] = fc_dot (a, a, width) + fc_dot (b, b, width) - 2 * fc_dot (a, b, width);
  }
  return fc_quantile (distances, n, 0.5);
}

guint *
fc_double_spectral (
    const FcGraph *graph, const FcGraph *apart, guint k, float gap_limit, GError **error)
{
  g_autoptr (FcMatrix) points = fc_laplacian_eigenvectors (graph, k - 1, error);
  if (!points)
    return NULL;

  float floor = MAX (DISTANCE_FLOOR * median_squared_distance (points), 1e-9F);
  g_autoptr (FcNeighbours) near = fc_neighbours_find (
      points, points, fc_graph_neighbour_count (points->rows), FC_BY_DISTANCE, apart);
  for (guint row = 0; row < points->rows; row++)
    for (guint i = 0; i < near->counts[row]; i++)
      fc_neighbours_of (near, row)[i].score =
          floor / (floor - fc_neighbours_of (near, row)[i].score);
  g_autoptr (FcGraph) second = fc_neighbours_to_graph (near);
  return fc_ncut (second, k, gap_limit, error);
}
