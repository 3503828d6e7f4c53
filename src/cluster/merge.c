#include "cluster/merge.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

/* Pairs are sought among each cluster's nearest, and sought anew when those run out. */
#define CANDIDATES 16

typedef struct {
  float score;
  guint a, b;
} Pair;

static Pair
pair_new (const FcClusters *clusters, guint a, guint b)
{
  return (Pair){ fc_clusters_score (clusters, a, b), MIN (a, b), MAX (a, b) };
}

/* A binary heap of Pair, the greatest score on top. */
static void
heap_push (GArray *heap, Pair pair)
{
  guint place = heap->len;
  Pair *pairs = fc_array_at (g_array_set_size (heap, place + 1), Pair, 0);
  for (; place > 0 && pairs[(place - 1) / 2].score < pair.score; place = (place - 1) / 2)
    pairs[place] = pairs[(place - 1) / 2];
  pairs[place] = pair;
}

static Pair
heap_pop (GArray *heap)
{
  Pair *pairs = fc_array_at (heap, Pair, 0), top = pairs[0], last = pairs[heap->len - 1];
  guint count = heap->len - 1, place = 0;
  for (guint child; (child = 2 * place + 1) < count; place = child) {
    child += child + 1 < count && pairs[child + 1].score > pairs[child].score;
    if (pairs[child].score <= last.score)
      break;
    pairs[place] = pairs[child];
  }
  pairs[place] = last;
  g_array_set_size (heap, count);
  return top;
}

/* Returns how many merges it made. */
static guint
merge_round (FcClusters *clusters, float bar, guint max_merges)
{
  g_autoptr (FcMatrix) rows = fc_clusters_likeness_rows (clusters);
  g_autoptr (FcNeighbours) near =
      fc_neighbours_find (rows, rows, CANDIDATES, FC_BY_DOT_PRODUCT, NULL);
  g_autoptr (GArray) heap = fc_array_new (Pair);
  guint n_merges = 0;

  for (guint a = 0; a < clusters->count; a++) {
    for (guint i = 0; i < near->counts[a]; i++) {
      Pair pair = pair_new (clusters, a, fc_neighbours_of (near, a)[i].index);
      if (pair.score >= bar)
        heap_push (heap, pair);
    }
  }
  /* A pair is scored anew when it comes up, since its clusters may have grown. */
  while (heap->len > 0 && n_merges < max_merges) {
    Pair old = heap_pop (heap);
    guint a = fc_clusters_find_root (clusters, old.a), b = fc_clusters_find_root (clusters, old.b);
    if (a == b)
      continue;
    Pair pair = pair_new (clusters, a, b);
    if (pair.score < bar)
      continue;
    if (heap->len > 0 && pair.score < fc_array_at (heap, Pair, 0)->score) {
      heap_push (heap, pair);
    } else {
      fc_clusters_join (clusters, a, b);
      n_merges++;
    }
  }
  return n_merges;
}

guint
fc_merge (const FcNodes *nodes, guint *labels, float leniency, guint min_clusters)
{
  for (;;) {
    g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
    if (clusters.count <= MAX (min_clusters, 1) ||
        merge_round (&clusters, leniency * nodes->threshold, clusters.count - min_clusters) == 0)
      return clusters.count;
    for (guint i = 0; i < nodes->count; i++)
      labels[i] = fc_clusters_find_root (&clusters, labels[i]);
  }
}

void
fc_expel_strangers (const FcNodes *nodes, guint *labels)
{
  g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
  guint dimensions = nodes->vectors->columns, next_label = clusters.count;

  for (guint i = 0; i < nodes->count; i++) {
    const FcNode *node = &nodes->facts[i];
    const float *vector = fc_matrix_row (nodes->vectors, i);
    FcNode *total = &clusters.all[labels[i]].total;
    float *rest = fc_matrix_row (clusters.sums, labels[i]), together = 0;

    if (total->weight < 1.001F * node->weight)
      continue;
    fc_graph_for_edges (nodes->apart, i, edge)
      together +=
          labels[nodes->apart->neighbours[edge]] == labels[i] ? nodes->apart->weights[edge] : 0;
    fc_add_scaled (rest, -node->weight, vector, dimensions);
    float fit = fc_cluster_likeness (vector, 1, rest, total->weight - node->weight, dimensions) -
        FC_TOGETHER_PENALTY * (together > 0 ? MIN (together / node->seconds, 1) : 0);
    if (fit < nodes->threshold && next_label < nodes->count) {
      total->weight -= node->weight;
      labels[i] = next_label++;
    } else {
      fc_add_scaled (rest, node->weight, vector, dimensions);
    }
  }
}

void
fc_keep_heaviest (const FcNodes *nodes, guint *labels, guint count)
{
  g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
  g_autofree float *weights = g_new0 (float, clusters.count);

  if (clusters.count <= count)
    return;
  for (guint i = 0; i < nodes->count; i++)
    weights[labels[i]] += nodes->facts[i].weight;
  g_autofree guint *order = fc_order_descending (weights, clusters.count);
  for (guint light = count; light < clusters.count; light++) {
    float best = -INFINITY;
    for (guint heavy = 0; heavy < count; heavy++) {
      float fit = fc_clusters_score (&clusters, order[light], order[heavy]);
      if (fit > best) {
        best = fit;
        clusters.all[order[light]].parent = order[heavy];
      }
    }
  }
  for (guint i = 0; i < nodes->count; i++)
    labels[i] = clusters.all[labels[i]].parent;
}
