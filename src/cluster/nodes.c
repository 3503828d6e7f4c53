#include "cluster/nodes.h"

#include "base/order.h"
#include "cluster/neighbours.h"
#include "cluster/spectral.h"

#include <math.h>

/* A higher median is not of strangers: most of the cast is one person. */
#define MAX_STRANGERS_INFORMATION 0.85F

float
fc_track_weight (float quality, float seconds)
{
  return MAX (quality, 1e-3F) * sqrtf (MAX (seconds, 1e-2F));
}

static const FcProblemTrack *
track_at (const FcProblem *problem, guint index)
{
  return fc_array_at (problem->tracks, FcProblemTrack, index);
}

static gint
compare_features (gconstpointer first, gconstpointer second, gpointer data)
{
  const FcProblem *problem = data;
  const FcProblemTrack *a = track_at (problem, *(const guint *) first),
                       *b = track_at (problem, *(const guint *) second);
  gsize row_bytes =
      problem->vectors ? problem->vectors->columns * sizeof (float) : problem->symbols.length;
  const guint8 *rows =
      problem->vectors ? (const guint8 *) problem->vectors->values : problem->symbols.symbols;
  int order = memcmp (rows + a->first_row * row_bytes, rows + b->first_row * row_bytes, row_bytes);
  return order ? order : FC_COMPARE (a->seconds, b->seconds);
}

static guint *
number_nodes (const FcProblem *problem, const guint *track_order, guint *count)
{
  g_autoptr (FcGraph) must = fc_graph_new (problem->tracks->len, problem->must);
  guint *node_of = fc_graph_components (must, count), n_numbered = 0;
  g_autofree guint *number = g_new0 (guint, *count + 1); /* plus 1 */

  for (guint i = 0; i < problem->tracks->len; i++) {
    guint *component = &node_of[track_order[i]];
    if (!number[*component])
      number[*component] = ++n_numbered;
    *component = number[*component] - 1;
  }
  return node_of;
}

/* Eq. 4 spans only 0.6 to 0.85; taking the median off and squaring gives it contrast. A node's
 * vector is then its row of similarities: two nodes are alike if they resemble the same others. */
static void
compare_colours (FcNodes *nodes, const FcProblem *problem, const guint *node_of)
{
  guint n = nodes->count;
  gsize n_pairs = 0;
  g_autofree guint *node_of_row = g_new (guint, problem->symbols.n_rows);
  g_autofree float *pairs = g_new (float, (gsize) n *n / 2 + 1);

  for (guint i = 0; i < problem->tracks->len; i++)
    for (guint row = 0; row < track_at (problem, i)->n_rows; row++)
      node_of_row[track_at (problem, i)->first_row + row] = node_of[i];
  nodes->similarity = fc_mutual_information (&problem->symbols, node_of_row, n);
  for (guint a = 0; a < n; a++)
    for (guint b = 0; b < a; b++)
      pairs[n_pairs++] = fc_matrix_row (nodes->similarity, a)[b];
  float median = fminf (fc_quantile (pairs, n_pairs, 0.5), MAX_STRANGERS_INFORMATION);

  nodes->vectors = fc_matrix_new (n, n);
  for (guint a = 0; a < n; a++) {
    float *row = fc_matrix_row (nodes->similarity, a), *vector = fc_matrix_row (nodes->vectors, a),
          greatest = 1e-9F;
    for (guint b = 0; b < n; b++) {
      float excess = MAX (row[b] - median, 0);
      vector[b] = row[b] = excess * excess;
      greatest = MAX (greatest, row[b]);
    }
    vector[a] = greatest;
  }
}

static void
add_track (FcNodes *nodes, guint index, const FcProblem *problem, const FcProblemTrack *track)
{
  FcNode *node = &nodes->facts[index];
  float weight = fc_track_weight (track->quality, track->seconds);

  node->quality = MAX (node->quality, track->quality);

  node->seconds += track->seconds;
  node->source = track->source;
  node->weight = fc_track_weight (node->quality, node->seconds);
  for (guint row = 0; problem->vectors && row < track->n_rows; row++)
    fc_add_scaled (fc_matrix_row (nodes->vectors, index), weight / (float) track->n_rows,
        fc_matrix_row (problem->vectors, track->first_row + row), nodes->vectors->columns);
}

FcNodes *
fc_nodes_new (const FcProblem *problem, guint **track_order, guint **node_of)
{
  guint n_tracks = problem->tracks->len;
  FcNodes *nodes = g_new0 (FcNodes, 1);
  g_autoptr (GArray) apart = fc_array_new (FcEdge);

  *track_order = g_new (guint, n_tracks);
  for (guint i = 0; i < n_tracks; i++)
    (*track_order)[i] = i;
  g_qsort_with_data (
      *track_order, (gint) n_tracks, sizeof (guint), compare_features, (gpointer) problem);
  *node_of = number_nodes (problem, *track_order, &nodes->count);

  nodes->facts = g_new0 (FcNode, nodes->count);
  if (problem->vectors)
    nodes->vectors = fc_matrix_new (nodes->count, problem->vectors->columns);
  else
    compare_colours (nodes, problem, *node_of);
  for (guint i = 0; i < n_tracks; i++)
    add_track (
        nodes, (*node_of)[(*track_order)[i]], problem, track_at (problem, (*track_order)[i]));
  fc_matrix_normalise_rows (nodes->vectors);

  for (guint i = 0; i < problem->cannot->len; i++) {
    const FcEdge *link = fc_array_at (problem->cannot, FcEdge, i);
    fc_edges_add (apart, (*node_of)[link->a], (*node_of)[link->b], link->weight);
  }
  nodes->apart = fc_graph_new (nodes->count, apart);
  nodes->threshold = problem->features == FC_FEATURES_EMBEDDING ? problem->threshold
      : problem->features == FC_FEATURES_GRAY                   ? FC_GRAY_THRESHOLD
                                                                : FC_HSV_MI_THRESHOLD;
  return nodes;
}

void
fc_nodes_free (FcNodes *nodes)
{
  g_free (nodes->facts);
  g_free (nodes->vectors);
  g_free (nodes->similarity);
  fc_graph_free (nodes->apart);
  g_free (nodes);
}

FcNodes *
fc_nodes_select (const FcNodes *nodes, const guint *indices, guint count)
{
  FcNodes *selected = g_new (FcNodes, 1);

  *selected = (FcNodes){ count, g_new (FcNode, count),
    fc_matrix_select_rows (nodes->vectors, indices, count),
    nodes->similarity ? fc_matrix_new (count, count) : NULL,
    fc_graph_select (nodes->apart, indices, count), nodes->threshold };
  for (guint i = 0; i < count; i++) {
    selected->facts[i] = nodes->facts[indices[i]];
    for (guint j = 0; nodes->similarity && j < count; j++)
      fc_matrix_row (selected->similarity, i)[j] =
          fc_matrix_row (nodes->similarity, indices[i])[indices[j]];
  }
  return selected;
}

FcGraph *
fc_nodes_affinity (const FcNodes *nodes)
{
  guint k = fc_graph_neighbour_count (nodes->count);
  g_autoptr (FcNeighbours) near = nodes->similarity
      ? fc_neighbours_from_scores (nodes->similarity, k, nodes->apart)
      : fc_neighbours_find (nodes->vectors, nodes->vectors, k, FC_BY_DOT_PRODUCT, nodes->apart);

  /* The fourth power of the cosine lets the few alike outweigh the many strangers. */
  for (guint row = 0; !nodes->similarity && row < nodes->count; row++) {
    for (guint i = 0; i < near->counts[row]; i++) {
      float *score = &fc_neighbours_of (near, row)[i].score;
      *score = powf (MAX (*score, 0), 4);
    }
  }
  return fc_neighbours_to_graph (near);
}
