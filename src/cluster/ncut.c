#include "cluster/ncut.h"

#include "base/order.h"
#include "cluster/eigen.h"

#include <math.h>

typedef struct {
  GArray *nodes;     /* guint, rising */
  GArray *halves[2]; /* the same, after its best cut */
  float cost;        /* of that cut */
} Part;

float
fc_greatest_gap (const float *values, guint count, float gap_limit)
{
  g_autofree guint *order = fc_order_descending (values, count);
  float limit = gap_limit * MAX (fabsf (values[order[0]]), fabsf (values[order[count - 1]]));
  float greatest = 0, threshold = 0;

  for (guint i = 0; i + 1 < count; i++) {
    float high = values[order[i]], low = values[order[i + 1]];
    if (high - low > greatest && fabsf (high + low) / 2 < limit) {
      greatest = high - low;
      threshold = (high + low) / 2;
    }
  }
  return threshold;
}

/* A graph in pieces is cut for nothing. Halving the pieces keeps the recursion shallow. */
static gboolean
cut_between_pieces (const FcGraph *graph, guint8 *side)
{
  guint n_pieces;
  g_autofree guint *piece = fc_graph_components (graph, &n_pieces);
  for (guint i = 0; i < graph->n_nodes; i++)
    side[i] = piece[i] % 2;
  return n_pieces > 1;
}

static gboolean
cut_by_eigenvector (const FcGraph *graph, float gap_limit, guint8 *side, GError **error)
{
  guint n = graph->n_nodes, n_above = 0;
  g_autoptr (FcMatrix) vector = fc_laplacian_eigenvectors (graph, 1, error);
  if (!vector)
    return FALSE;

  for (guint i = 0; i < n; i++)
    vector->values[i] /= sqrtf (fc_graph_degree (graph, i));
  float threshold = fc_greatest_gap (vector->values, n, gap_limit);
  for (guint i = 0; i < n; i++)
    n_above += side[i] = vector->values[i] > threshold;
  if (n_above == 0 || n_above == n) /* only by rounding */
    side[0] = !side[0];
  return TRUE;
}

static float
cut_cost (const FcGraph *graph, const guint8 *side)
{
  double cut = 0, volume[2] = { 0, 0 };
  for (guint i = 0; i < graph->n_nodes; i++) {
    fc_graph_for_edges (graph, i, edge) {
      volume[side[i]] += graph->weights[edge];
      cut += side[i] > side[graph->neighbours[edge]] ? graph->weights[edge] : 0;
    }
  }
  return cut > 0 ? (float) (cut / volume[0] + cut / volume[1]) : 0;
}

/* Takes @nodes. */
static gboolean
add_part (GArray *parts, const FcGraph *whole, GArray *nodes, float gap_limit, GError **error)
{
  Part added = { nodes, { fc_array_new (guint), fc_array_new (guint) }, INFINITY };
  Part *part = fc_array_last (g_array_append_val (parts, added), Part);
  if (nodes->len < 2)
    return TRUE;

  g_autoptr (FcGraph) graph = fc_graph_select (whole, fc_array_at (nodes, guint, 0), nodes->len);
  g_autofree guint8 *side = g_new0 (guint8, nodes->len);
  if (!cut_between_pieces (graph, side) && !cut_by_eigenvector (graph, gap_limit, side, error))
    return FALSE;
  part->cost = cut_cost (graph, side);
  for (guint i = 0; i < nodes->len; i++)
    g_array_append_val (part->halves[side[i]], g_array_index (nodes, guint, i));
  return TRUE;
}

static void
part_clear (gpointer data)
{
  Part *part = data;
  g_array_unref (part->nodes);
  g_array_unref (part->halves[0]);
  g_array_unref (part->halves[1]);
}

guint *
fc_ncut (const FcGraph *graph, guint k, float gap_limit, GError **error)
{
  g_autoptr (GArray) parts = fc_array_new (Part);
  GArray *all = fc_array_new (guint);

  g_array_set_clear_func (parts, part_clear);
  for (guint i = 0; i < graph->n_nodes; i++)
    g_array_append_val (all, i);
  if (!add_part (parts, graph, all, gap_limit, error))
    return NULL;
  while (parts->len < k) {
    guint cheapest = 0;
    for (guint i = 1; i < parts->len; i++)
      if (fc_array_at (parts, Part, i)->cost < fc_array_at (parts, Part, cheapest)->cost)
        cheapest = i;
    for (int half = 0; half < 2; half++)
      if (!add_part (parts, graph, g_array_ref (fc_array_at (parts, Part, cheapest)->halves[half]),
              gap_limit, error))
        return NULL;
    g_array_remove_index (parts, cheapest);
  }

  guint *labels = g_new (guint, graph->n_nodes);
  for (guint label = 0; label < parts->len; label++) {
    const GArray *nodes = fc_array_at (parts, Part, label)->nodes;
    for (guint i = 0; i < nodes->len; i++)
      labels[g_array_index (nodes, guint, i)] = label;
  }
  return labels;
}
