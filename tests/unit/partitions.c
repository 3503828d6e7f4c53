/* The graph methods on graphs whose answer is known. */
#include "cluster/ncut.h"
#include "cluster/spectral.h"
#include "unit.h"

#define TOY_CLASSES 4
#define TOY_CLASS_SIZE 16
#define TOY_SIZE (TOY_CLASSES * TOY_CLASS_SIZE)
#define WIDE_GAP_LIMIT 0.8F

static void
assert_partition (guint *found, const guint *truth, guint count)
{
  g_assert_nonnull (found);
  g_assert_true (is_same_partition (found, truth, count));
  g_free (found);
}

static void
assert_all_methods_find (const GArray *edges, const guint *truth, guint count, guint k)
{
  g_autoptr (GArray) none = fc_array_new (FcEdge);
  g_autoptr (FcGraph) graph = fc_graph_new (count, edges);
  g_autoptr (FcGraph) apart = fc_graph_new (count, none);

  assert_partition (fc_ncut (graph, k, WIDE_GAP_LIMIT, NULL), truth, count);
  assert_partition (fc_spectral (graph, k, NULL), truth, count);
  assert_partition (fc_double_spectral (graph, apart, k, WIDE_GAP_LIMIT, NULL), truth, count);
}

/* Without the bridges, the graph is in pieces. The largest is past the dense eigensolver. */
static void
a_chain_of_cliques_is_cut_at_its_bridges (void)
{
  for (guint round = 0; round < 6; round++) {
    const guint k = (guint[]){ 2, 5, 24 }[round / 2], size = 30;
    g_autoptr (GArray) edges = fc_array_new (FcEdge);
    g_autofree guint *truth = g_new (guint, k * size);

    for (guint i = 0; i < k * size; i++) {
      truth[i] = i % k;
      for (guint j = i % k; j < i; j += k)
        fc_edges_add (edges, i, j, 1);
    }
    for (guint i = 1; round % 2 && i < k; i++)
      fc_edges_add (edges, i - 1, i, 0.5F);
    g_test_message ("%u cliques, round %u", k, round);
    assert_all_methods_find (edges, truth, k * size, k);
  }
}

/* The least cut would take off an end; the normalised one halves it. */
static void
a_path_is_cut_in_the_middle (void)
{
  g_autoptr (GArray) edges = fc_array_new (FcEdge);
  guint truth[20];

  for (guint i = 0; i < G_N_ELEMENTS (truth); i++) {
    truth[i] = i / 10;
    if (i > 0)
      fc_edges_add (edges, i - 1, i, 1);
  }
  g_autoptr (FcGraph) path = fc_graph_new (G_N_ELEMENTS (truth), edges);
  assert_partition (fc_ncut (path, 2, 0, NULL), truth, G_N_ELEMENTS (truth));
}

static void
the_greatest_gap_is_sought_near_zero (void)
{
  static const float values[] = { 0.35F, -1, -0.05F, 0.4F, 0.02F, -0.1F };

  g_assert_cmpfloat (fc_greatest_gap (values, G_N_ELEMENTS (values), 0), ==, 0);
  g_assert_cmpfloat_with_epsilon (
      fc_greatest_gap (values, G_N_ELEMENTS (values), 0.3F), 0.185, 1e-6);
  g_assert_cmpfloat_with_epsilon (
      fc_greatest_gap (values, G_N_ELEMENTS (values), 0.6F), -0.55, 1e-6);
}

/* After the double spectral paper's figure 1: four plain classes, with weights of 1 / distance.
 * Two lie across the second eigenvector's zero, and a cut there splits them. */
static void
the_four_class_toy_defeats_only_a_cut_at_zero (void)
{
  static const float centres[TOY_CLASSES][2] = { { -20, 0 }, { 20, 0 }, { 0, 6 }, { 0, -6 } };
  g_autoptr (GArray) edges = fc_array_new (FcEdge);
  float x[TOY_SIZE], y[TOY_SIZE];
  guint truth[TOY_SIZE];

  for (guint i = 0; i < TOY_SIZE; i++) {
    float angle = 2 * (float) G_PI * ((float) (i % TOY_CLASS_SIZE) + 0.5F) / TOY_CLASS_SIZE;
    truth[i] = i / TOY_CLASS_SIZE;
    x[i] = centres[truth[i]][0] + cosf (angle);
    y[i] = centres[truth[i]][1] + sinf (angle);
    for (guint j = 0; j < i; j++)
      fc_edges_add (edges, i, j, 1 / hypotf (x[i] - x[j], y[i] - y[j]));
  }
  g_autoptr (FcGraph) graph = fc_graph_new (TOY_SIZE, edges);
  g_autofree guint *at_zero = fc_ncut (graph, TOY_CLASSES, 0, NULL);
  g_assert_false (is_same_partition (at_zero, truth, TOY_SIZE));
  assert_all_methods_find (edges, truth, TOY_SIZE, TOY_CLASSES);
}

static void
a_graph_without_edges_still_gives_parts (void)
{
  g_autoptr (GArray) none = fc_array_new (FcEdge);
  g_autoptr (FcGraph) graph = fc_graph_new (9, none);
  guint *results[] = { fc_ncut (graph, 3, 0, NULL), fc_spectral (graph, 3, NULL),
    fc_double_spectral (graph, graph, 3, WIDE_GAP_LIMIT, NULL) };

  for (gsize method = 0; method < G_N_ELEMENTS (results); method++) {
    guint used = 0;
    for (guint i = 0; i < graph->n_nodes; i++)
      used |= 1U << results[method][i];
    g_assert_cmpuint (used, ==, 7);
    g_free (results[method]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (a_chain_of_cliques_is_cut_at_its_bridges);
  ADD_TEST (a_path_is_cut_in_the_middle);
  ADD_TEST (the_greatest_gap_is_sought_near_zero);
  ADD_TEST (the_four_class_toy_defeats_only_a_cut_at_zero);
  ADD_TEST (a_graph_without_edges_still_gives_parts);
  return g_test_run ();
}
