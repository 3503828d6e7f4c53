#include "cluster/spectral.h"

#include "base/order.h"
#include "cluster/eigen.h"
#include "cluster/kmeans.h"
#include "cluster/ncut.h"
#include "cluster/neighbours.h"

#include <math.h>

#define DENSE_NODES 512
#define SPARSE_NEIGHBOURS 32

/* Two rows can be equal, so this share of the median squared distance is added to each. */
#define DISTANCE_FLOOR TUNE (floor, 0.01F)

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
  g_autoptr (FcMatrix) points =
      fc_laplacian_eigenvectors (graph, k - 1 + (int) TUNE (extravec, 0), error);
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
