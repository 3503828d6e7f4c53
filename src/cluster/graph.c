#include "cluster/graph.h"

#include "base/order.h"

static FcGraph *
graph_alloc (guint n_nodes, gsize n_entries)
{
  FcGraph *graph = g_new (FcGraph, 1);
  *graph = (FcGraph){ n_nodes, g_new0 (gsize, n_nodes + 1), g_new0 (guint, n_entries + 1),
    g_new0 (float, n_entries + 1) };
  return graph;
}

void
fc_graph_free (FcGraph *graph)
{
  g_free (graph->first);
  g_free (graph->neighbours);
  g_free (graph->weights);
  g_free (graph);
}

static void
put (FcGraph *graph, gsize *next, guint node, guint neighbour, float weight)
{
  graph->neighbours[next[node]] = neighbour;
  graph->weights[next[node]++] = weight;
}

static void
add_up_repeats (FcGraph *graph)
{
  gsize n_kept = 0, edge = 0;
  for (guint node = 0; node < graph->n_nodes; node++) {
    gsize end = graph->first[node + 1];
    for (graph->first[node] = n_kept; edge < end; edge++) {
      if (n_kept > graph->first[node] && graph->neighbours[n_kept - 1] == graph->neighbours[edge]) {
        graph->weights[n_kept - 1] += graph->weights[edge];
      } else {
        graph->neighbours[n_kept] = graph->neighbours[edge];
        graph->weights[n_kept++] = graph->weights[edge];
      }
    }
  }
  graph->first[graph->n_nodes] = n_kept;
}

FcGraph *
fc_graph_new (guint n_nodes, const GArray *edges)
{
  g_autoptr (FcGraph) unsorted = graph_alloc (n_nodes, (gsize) 2 * edges->len);
  FcGraph *graph = graph_alloc (n_nodes, (gsize) 2 * edges->len);
  const FcEdge *all = (const FcEdge *) (gconstpointer) edges->data;
  gsize index_bytes = (n_nodes + 1) * sizeof (gsize);

  for (guint i = 0; i < edges->len; i++) {
    if (all[i].a != all[i].b && all[i].weight > 0) {
      graph->first[all[i].a + 1]++;
      graph->first[all[i].b + 1]++;
    }
  }
  for (guint node = 0; node < n_nodes; node++)
    graph->first[node + 1] += graph->first[node];
  g_autofree gsize *next = g_memdup2 (graph->first, index_bytes);
  memcpy (unsorted->first, graph->first, index_bytes);
  for (guint i = 0; i < edges->len; i++) {
    if (all[i].a != all[i].b && all[i].weight > 0) {
      put (unsorted, next, all[i].a, all[i].b, all[i].weight);
      put (unsorted, next, all[i].b, all[i].a, all[i].weight);
    }
  }
  /* Transposing a symmetric matrix sorts its rows. */
  memcpy (next, graph->first, index_bytes);
  for (guint node = 0; node < n_nodes; node++)
    fc_graph_for_edges (unsorted, node, edge)
      put (graph, next, unsorted->neighbours[edge], node, unsorted->weights[edge]);
  add_up_repeats (graph);
  return graph;
}

FcGraph *
fc_graph_select (const FcGraph *graph, const guint *nodes, guint count)
{
  g_autofree guint *number_of = g_new0 (guint, graph->n_nodes + 1); /* plus 1; 0 is not selected */
  gsize n_entries = 0;

  for (guint i = 0; i < count; i++) {
    number_of[nodes[i]] = i + 1;
    n_entries += graph->first[nodes[i] + 1] - graph->first[nodes[i]];
  }
  FcGraph *selected = graph_alloc (count, n_entries);
  for (guint i = 0; i < count; i++) {
    selected->first[i + 1] = selected->first[i];
    fc_graph_for_edges (graph, nodes[i], edge)
      if (number_of[graph->neighbours[edge]])
        put (selected, selected->first + 1, i, number_of[graph->neighbours[edge]] - 1,
            graph->weights[edge]);
  }
  return selected;
}

static int
compare_nodes (const void *a, const void *b)
{
  return FC_COMPARE (*(const guint *) a, *(const guint *) b);
}

float
fc_graph_weight (const FcGraph *graph, guint a, guint b)
{
  const guint *found = bsearch (&b, graph->neighbours + graph->first[a],
      graph->first[a + 1] - graph->first[a], sizeof b, compare_nodes);
  return found ? graph->weights[found - graph->neighbours] : 0;
}

float
fc_graph_degree (const FcGraph *graph, guint node)
{
  float degree = 0;
  fc_graph_for_edges (graph, node, edge)
    degree += graph->weights[edge];
  return degree;
}

guint *
fc_graph_components (const FcGraph *graph, guint *n_components)
{
  guint *component = g_new (guint, graph->n_nodes + 1);
  g_autofree guint *pending = g_new (guint, graph->n_nodes + 1);

  memset (component, 0xff, graph->n_nodes * sizeof *component);
  *n_components = 0;
  for (guint seed = 0; seed < graph->n_nodes; seed++) {
    if (component[seed] != G_MAXUINT)
      continue;
    guint n_pending = 0;
    component[pending[n_pending++] = seed] = (*n_components)++;
    while (n_pending > 0) {
      guint node = pending[--n_pending];
      fc_graph_for_edges (graph, node, edge)
        if (component[graph->neighbours[edge]] == G_MAXUINT)
          component[pending[n_pending++] = graph->neighbours[edge]] = component[seed];
    }
  }
  return component;
}
