/* Each solver against something outside it. */
#include "base/assignment.h"
#include "cluster/eigen.h"
#include "cluster/measures.h"
#include "cluster/mutual-information.h"
#include "cluster/sparse.h"
#include "unit.h"

#include <lapacke.h>

/* The least total of cost minus limit, over every way to pair the rows from @row on. */
static float
brute_force (const FcMatrix *costs, float limit, guint row, guint taken)
{
  if (row == costs->rows)
    return 0;
  float best = brute_force (costs, limit, row + 1, taken);
  for (guint column = 0; column < costs->columns; column++)
    if (!(taken >> column & 1))
      best = fminf (best,
          fc_matrix_row (costs, row)[column] - limit +
              brute_force (costs, limit, row + 1, taken | 1 << column));
  return best;
}

static void
assignment_is_as_cheap_as_brute_force (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 500; round++) {
    g_autoptr (FcMatrix) costs = fc_matrix_new (round % 7, round / 7 % 7);
    float limit = (float) below (random, 12), total = 0;
    guint taken = 0;

    for (guint i = 0; i < costs->rows * costs->columns; i++) /* whole numbers make ties */
      costs->values[i] = round % 2 ? between (random, -3, 10) : (float) below (random, 10);
    g_autofree int *column_of = fc_assign (costs->values, costs->rows, costs->columns, limit);
    for (guint row = 0; row < costs->rows; row++) {
      if (column_of[row] == FC_UNASSIGNED)
        continue;
      g_assert_false (taken >> column_of[row] & 1);
      g_assert_cmpfloat (fc_matrix_row (costs, row)[column_of[row]], <, limit);
      taken |= 1 << column_of[row];
      total += fc_matrix_row (costs, row)[column_of[row]] - limit;
    }
    g_assert_cmpfloat_with_epsilon (total, brute_force (costs, limit, 0, 0), 1e-3);
  }
}

static void
neighbours_are_those_of_a_full_search (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (FcMatrix) points = random_directions (random, 1100, 8); /* more than one block */

  for (guint row = 0; row < points->rows; row++)
    fc_scale (fc_matrix_row (points, row), between (random, 0.5, 2), points->columns);
  for (FcMetric metric = FC_BY_DOT_PRODUCT; metric <= FC_BY_DISTANCE; metric++) {
    g_autoptr (FcNeighbours) near = fc_neighbours_find (points, points, 5, metric, NULL);
    for (guint row = 0; row < points->rows; row += 37) {
      g_autofree float *scores = g_new0 (float, points->rows);
      for (guint i = 0; i < points->rows * points->columns; i++) {
        float a = fc_matrix_row (points, row)[i % points->columns], b = points->values[i];
        scores[i / points->columns] += metric == FC_BY_DISTANCE ? -(a - b) * (a - b) : a * b;
      }
      scores[row] = -INFINITY;
      g_autofree guint *order = fc_order_descending (scores, points->rows);
      g_assert_cmpuint (near->counts[row], ==, 5);
      for (guint i = 0; i < 5; i++) {
        g_assert_cmpfloat_with_epsilon (
            fc_neighbours_of (near, row)[i].score, scores[order[i]], 1e-4);
        g_assert_cmpfloat_with_epsilon (
            scores[fc_neighbours_of (near, row)[i].index], scores[order[i]], 1e-4);
      }
    }
  }
}

/* At the minimum, a face's correlation with the residual is the penalty, with its coefficient's
 * sign, if it is used, and no more than the penalty if it is not. Returns how many are used. */
static guint
assert_optimal (const FcMatrix *faces, const FcGraph *linked, const FcSparseParams *params,
    const FcNeighbours *codes, guint face)
{
  const float tolerance = 2e-3F;
  g_autofree float *residual =
      g_memdup2 (fc_matrix_row (faces, face), faces->columns * sizeof (float));
  g_autofree float *code = g_new0 (float, faces->rows);

  for (guint i = 0; i < codes->counts[face]; i++) {
    FcNeighbour term = fc_neighbours_of (codes, face)[i];
    code[term.index] = term.score;
    fc_add_scaled (residual, -term.score, fc_matrix_row (faces, term.index), faces->columns);
  }
  for (guint other = 0; other < faces->rows; other++) {
    float pull = fc_dot (residual, fc_matrix_row (faces, other), faces->columns);
    if (other == face || fc_graph_weight (linked, face, other) > 0)
      g_assert_cmpfloat (code[other], ==, 0);
    else if (fabsf (code[other]) > tolerance)
      g_assert_cmpfloat_with_epsilon (pull, copysignf (params->penalty, code[other]), tolerance);
    else
      g_assert_cmpfloat (
          params->non_negative ? pull : fabsf (pull), <, params->penalty + tolerance);
    g_assert_true (code[other] >= 0 || !params->non_negative);
  }
  return codes->counts[face];
}

static void
sparse_codes_meet_the_lassos_optimality_conditions (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint round = 0; round < 8; round++) {
    g_autoptr (FcMatrix) faces = random_directions (random, 40, round < 4 ? 12 : 100);
    g_autoptr (GArray) links = fc_array_new (FcEdge);
    FcSparseParams params = {
      .penalty = round % 2 ? 0.05F : 0.15F, .non_negative = round % 4 < 2, .candidates = faces->rows
    };
    guint n_used = 0;

    for (guint i = 0; i < 60; i++)
      fc_edges_add (links, i % faces->rows, below (random, faces->rows), 1);
    g_autoptr (FcGraph) linked = fc_graph_new (faces->rows, links);
    g_autoptr (FcNeighbours) codes = fc_sparse_represent (faces, linked, &params);
    for (guint face = 0; face < faces->rows; face++)
      n_used += assert_optimal (faces, linked, &params, codes, face);
    g_assert_cmpuint (n_used, >, faces->rows);
  }
}

/* Groups that are dense within, and have @n_bridges edges at random. */
static FcGraph *
planted_graph (GRand *random, guint n_nodes, guint n_groups, guint n_bridges)
{
  g_autoptr (GArray) edges = fc_array_new (FcEdge);
  for (guint i = 0; i < 8 * n_nodes; i++)
    fc_edges_add (edges, i % n_nodes,
        i % n_nodes % n_groups + n_groups * below (random, n_nodes / n_groups),
        between (random, 0.2, 1));
  for (guint i = 0; i < n_bridges; i++)
    fc_edges_add (edges, i % n_nodes, below (random, n_nodes), 0.2F);
  return fc_graph_new (n_nodes, edges);
}

static FcMatrix *
dense_laplacian (const FcGraph *graph)
{
  FcMatrix *laplacian = fc_matrix_new (graph->n_nodes, graph->n_nodes);
  for (guint node = 0; node < graph->n_nodes; node++) {
    fc_matrix_row (laplacian, node)[node] = 1;
    fc_graph_for_edges (graph, node, edge)
      fc_matrix_row (laplacian, node)[graph->neighbours[edge]] = -graph->weights[edge] /
          sqrtf (fc_graph_degree (graph, node) * fc_graph_degree (graph, graph->neighbours[edge]));
  }
  return laplacian;
}

/* Eigenvalues may repeat, so the vectors are judged by what they do, not by LAPACK's choice. */
static void
eigenvectors_have_dense_lapacks_eigenvalues (void)
{
  static const struct {
    guint n_nodes, n_groups, n_bridges, count;
  } cases[] = { { 6, 2, 3, 5 }, { 60, 3, 30, 4 }, { 60, 4, 0, 3 }, { 900, 6, 400, 5 },
    { 900, 10, 0, 9 }, { 900, 2, 200, 1 }, { 900, 30, 500, 29 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  fc_blas_use_one_thread ();
  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++) {
    guint n = cases[c].n_nodes, count = cases[c].count;
    g_autoptr (FcGraph) graph = planted_graph (random, n, cases[c].n_groups, cases[c].n_bridges);
    g_autoptr (FcMatrix) laplacian = dense_laplacian (graph);
    g_autoptr (FcMatrix) vectors = fc_laplacian_eigenvectors (graph, count, NULL);
    g_autoptr (FcMatrix) images = fc_matrix_multiply (laplacian, vectors);
    g_autoptr (FcMatrix) gram = fc_matrix_inner (vectors, vectors);
    g_autofree float *values = g_new (float, n);

    g_assert_cmpint (
        LAPACKE_ssyev (LAPACK_COL_MAJOR, 'N', 'U', (int) n, laplacian->values, (int) n, values), ==,
        0);
    for (guint k = 0; k < count; k++) {
      double squared_residual = 0, along_first = 0, volume = 0;
      for (guint i = 0; i < n; i++) {
        squared_residual +=
            pow (fc_matrix_row (images, i)[k] - values[k + 1] * fc_matrix_row (vectors, i)[k], 2);
        along_first += sqrtf (fc_graph_degree (graph, i)) * fc_matrix_row (vectors, i)[k];
        volume += fc_graph_degree (graph, i);
      }
      g_assert_cmpfloat (sqrt (squared_residual), <, 1e-2);
      g_assert_cmpfloat_with_epsilon (along_first / sqrt (volume), 0, 1e-3);
      for (guint other = 0; other < count; other++)
        g_assert_cmpfloat_with_epsilon (fc_matrix_row (gram, k)[other], k == other, 1e-3);
    }
  }
}

/* Of the bits of @x and @y in @x_mask and @y_mask, as -mean (log p). */
static double
entropy (const guint8 *x, guint x_mask, const guint8 *y, guint y_mask, guint length)
{
  double sum = 0;
  for (guint i = 0; i < length; i++) {
    double n_same = 0;
    for (guint j = 0; j < length; j++)
      n_same += !((x[i] ^ x[j]) & x_mask) && !((y[i] ^ y[j]) & y_mask);
    sum -= log2 (n_same / length) / length;
  }
  return sum;
}

static void
mutual_information_is_the_papers_formula (void)
{
  enum {
    LENGTH = 150,
    N_ROWS = 7,
    N_GROUPS = 4
  };
  static const guint group_of[N_ROWS] = { 2, 0, 1, 0, 2, 3, 2 };
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  double expected[N_GROUPS][N_GROUPS] = { { 0 } };
  guint8 rows[N_ROWS][LENGTH];

  for (guint row = 0; row < N_ROWS; row++)
    for (guint i = 0; i < LENGTH; i++)
      rows[row][i] = row > 0 && below (random, 2)
          ? rows[row - 1][i]
          : (guint8) (below (random, 256) & (row % 2 ? 0xff : 0xc3));
  for (guint pair = 0; pair < N_ROWS * N_ROWS; pair++) {
    const guint8 *x = rows[pair / N_ROWS], *y = rows[pair % N_ROWS];
    guint a = group_of[pair / N_ROWS], b = group_of[pair % N_ROWS];
    double marginals = entropy (x, 0xf0, y, 0, LENGTH) + entropy (x, 0x0f, y, 0, LENGTH) +
        entropy (x, 0, y, 0xf0, LENGTH) + entropy (x, 0, y, 0x0f, LENGTH);
    expected[a][b] =
        a == b ? 0 : fmax (expected[a][b], marginals / (2 * entropy (x, 0xff, y, 0xff, LENGTH)));
  }
  g_autoptr (FcMatrix) found = fc_mutual_information (
      &(FcSymbolRows){ (guint8 *) rows, LENGTH, N_ROWS }, group_of, N_GROUPS);
  for (guint i = 0; i < N_GROUPS * N_GROUPS; i++)
    g_assert_cmpfloat_with_epsilon (found->values[i], expected[i / N_GROUPS][i % N_GROUPS], 1e-4);
}

/* Three clusters of three people. Each figure is worked out from its definition. */
static void
measures_are_those_of_a_worked_example (void)
{
  static const float example[] = { 5, 1, 0, 1, 4, 1, 2, 0, 3 };
  const double precision = (26.0 / 6 + 18.0 / 6 + 13.0 / 5) / 17,
               recall = (30.0 / 8 + 17.0 / 5 + 10.0 / 4) / 17;
  g_autoptr (FcMatrix) counts = fc_matrix_new (3, 3);

  memcpy (counts->values, example, sizeof example);
  FcMeasures measures = fc_measure (counts, 3, NULL);
  g_assert_cmpfloat (measures.matched, ==, 12);
  g_assert_cmpfloat_with_epsilon (measures.purity, 12.0 / 17, 1e-6);
  g_assert_cmpfloat_with_epsilon (measures.nmi, 0.3646, 1e-4);
  g_assert_cmpfloat_with_epsilon (
      measures.bcubed_f, 2 * precision * recall / (precision + recall), 1e-6);
  g_assert_cmpfloat_with_epsilon (
      measures.merged_f, (8 * 10.0 / 14 + 5 * 8.0 / 11 + 4 * 6.0 / 9) / 17, 1e-6);
  g_assert_cmpfloat (fc_measure (counts, 2, NULL).matched, ==, 9);
}

static void
one_person_in_one_cluster_is_perfect (void)
{
  g_autoptr (FcMatrix) counts = fc_matrix_new (1, 1);

  counts->values[0] = 4;
  FcMeasures measures = fc_measure (counts, 1, NULL);
  g_assert_cmpfloat (measures.nmi, ==, 1);
  g_assert_cmpfloat (measures.bcubed_f, ==, 1);
  g_assert_cmpfloat (measures.merged_f, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (assignment_is_as_cheap_as_brute_force);
  ADD_TEST (neighbours_are_those_of_a_full_search);
  ADD_TEST (sparse_codes_meet_the_lassos_optimality_conditions);
  ADD_TEST (eigenvectors_have_dense_lapacks_eigenvalues);
  ADD_TEST (mutual_information_is_the_papers_formula);
  ADD_TEST (measures_are_those_of_a_worked_example);
  ADD_TEST (one_person_in_one_cluster_is_perfect);
  return g_test_run ();
}
