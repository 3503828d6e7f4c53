#include "cluster/csvfc.h"

#include "base/order.h"
#include "cluster/sparse.h"
#include "cluster/spectral.h"

/* Pieces of a long track are one node. Its samples are linked to this many before them, so that
 * the links do not grow with the square of its length. */
#define MAX_LINKED_SAMPLES 32

#define CANDIDATES 32
#define GRAY_PENALTY 0.15F
/* Just under the score of one person, so that a stranger seldom enters a code. */
#define PENALTY_THRESHOLDS 0.83F

guint *
fc_csvfc_by_track (const FcNodes *nodes, guint k, GError **error)
{
  FcSparseParams params = { .penalty = PENALTY_THRESHOLDS * MIN (nodes->threshold, 0.4F),
    .non_negative = TRUE,
    .candidates = CANDIDATES };
  g_autoptr (FcNeighbours) codes = fc_sparse_represent (nodes->vectors, nodes->apart, &params);
  g_autoptr (FcGraph) graph = fc_sparse_affinity (codes, NULL);
  return fc_spectral (graph, k, error);
}

/* The problem's rows, node by node. Node i has those from @first[i] up to @first[i + 1]. */
static guint *
group_samples (const FcProblem *problem, guint n_nodes, const guint *track_order,
    const guint *node_of, guint *first)
{
  const FcProblemTrack *tracks = fc_array_at (problem->tracks, FcProblemTrack, 0);

  for (guint i = 0; i < problem->tracks->len; i++)
    first[node_of[i] + 1] += tracks[i].n_rows;
  for (guint node = 0; node < n_nodes; node++)
    first[node + 1] += first[node];
  g_autofree guint *next = g_memdup2 (first, n_nodes * sizeof *first);
  guint *rows = g_new (guint, first[n_nodes]);
  for (guint i = 0; i < problem->tracks->len; i++)
    for (guint row = 0; row < tracks[track_order[i]].n_rows; row++)
      rows[next[node_of[track_order[i]]]++] = tracks[track_order[i]].first_row + row;
  return rows;
}

static void
link_within (GArray *edges, guint first, guint end)
{
  for (guint a = first; a < end; a++)
    for (guint b = a + 1; b < MIN (end, a + 1 + MAX_LINKED_SAMPLES); b++)
      fc_edges_add (edges, a, b, 1);
}

static void
link_across (GArray *edges, const guint *one, const guint *other)
{
  for (guint a = one[0]; a < MIN (one[1], one[0] + MAX_LINKED_SAMPLES); a++)
    for (guint b = other[0]; b < MIN (other[1], other[0] + MAX_LINKED_SAMPLES); b++)
      fc_edges_add (edges, a, b, 1);
}

static guint
majority (const guint *labels, guint count, guint k)
{
  g_autofree guint *votes = g_new0 (guint, k);
  guint winner = labels[0];
  for (guint i = 0; i < count; i++)
    if (++votes[labels[i]] > votes[winner])
      winner = labels[i];
  return winner;
}

guint *
fc_csvfc_by_sample (const FcProblem *problem, const FcNodes *nodes, const guint *track_order,
    const guint *node_of, guint k, GError **error)
{
  FcSparseParams params = { .penalty = GRAY_PENALTY, .candidates = CANDIDATES };
  g_autofree guint *first = g_new0 (guint, nodes->count + 1);
  g_autofree guint *rows = group_samples (problem, nodes->count, track_order, node_of, first);
  g_autoptr (FcMatrix) faces = fc_matrix_select_rows (problem->vectors, rows, first[nodes->count]);
  g_autoptr (GArray) must = fc_array_new (FcEdge);

  for (guint node = 0; problem->samples_linked && node < nodes->count; node++)
    link_within (must, first[node], first[node + 1]);
  g_autoptr (GArray) both = g_array_copy (must);
  for (guint node = 0; node < nodes->count; node++)
    fc_graph_for_edges (nodes->apart, node, edge)
      if (nodes->apart->neighbours[edge] < node)
        link_across (both, first + node, first + nodes->apart->neighbours[edge]);

  g_autoptr (FcGraph) linked = fc_graph_new (faces->rows, both);
  g_autoptr (FcNeighbours) codes = fc_sparse_represent (faces, linked, &params);
  g_autoptr (FcGraph) graph = fc_sparse_affinity (codes, must);
  g_autofree guint *sample_labels = fc_spectral_then_merge (graph, k, error);
  if (!sample_labels)
    return NULL;

  guint *labels = g_new (guint, nodes->count);
  for (guint node = 0; node < nodes->count; node++)
    labels[node] = majority (sample_labels + first[node], first[node + 1] - first[node], k);
  return labels;
}
