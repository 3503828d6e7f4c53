#include "cluster/merge.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

/* Pairs are sought among each cluster's nearest, and sought anew when those run out. */
#define CANDIDATES 16

typedef struct {
  FcNode total;
  guint parent;         /* itself, until it is merged */
  GHashTable *together; /* by cluster, milliseconds on screen with it; NULL for none */
} Cluster;

typedef struct {
  guint count;
  Cluster *all;
  FcMatrix *sums;
  float threshold;
} Clusters;

typedef struct {
  float margin; /* over the bar */
  guint a, b;
} Pair;

float
fc_cluster_likeness (
    const float *sum_a, float weight_a, const float *sum_b, float weight_b, guint dimensions)
{
  float lengths =
      sqrtf (fc_dot (sum_a, sum_a, dimensions)) * sqrtf (fc_dot (sum_b, sum_b, dimensions));
  return lengths > 0 ? fc_dot (sum_a, sum_b, dimensions) / sqrtf (lengths * weight_a * weight_b)
                     : 0;
}

float
fc_merge_bar (float threshold, float evidence)
{
  return threshold * TUNE (bar, 1);
}

guint
fc_renumber (guint *labels, guint count, guint limit)
{
  g_autofree guint *number = g_new0 (guint, limit + 1); /* plus 1 */
  guint n_used = 0;
  for (guint i = 0; i < count; i++) {
    if (!number[labels[i]])
      number[labels[i]] = ++n_used;
    labels[i] = number[labels[i]] - 1;
  }
  return n_used;
}

static guint
milliseconds_together (const Cluster *cluster, guint other)
{
  return cluster->together
      ? GPOINTER_TO_UINT (g_hash_table_lookup (cluster->together, GUINT_TO_POINTER (other)))
      : 0;
}

static void
add_together (Cluster *cluster, guint other, guint milliseconds)
{
  guint64 total = (guint64) milliseconds_together (cluster, other) + milliseconds;
  if (!cluster->together)
    cluster->together = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (
      cluster->together, GUINT_TO_POINTER (other), GUINT_TO_POINTER (MIN (total, G_MAXUINT)));
}

static void
add_facts (FcNode *total, const FcNode *part)
{
  total->weight += part->weight;
  total->evidence += part->evidence;
  total->seconds += part->seconds;
}

/* Renumbers @labels to match. */
static Clusters
clusters_new (const FcNodes *nodes, guint *labels)
{
  guint count = fc_renumber (labels, nodes->count, nodes->count),
        dimensions = nodes->vectors->columns;
  Clusters clusters = { count, g_new0 (Cluster, count), fc_matrix_new (count, dimensions),
    nodes->threshold };

  for (guint i = 0; i < nodes->count; i++) {
    Cluster *cluster = &clusters.all[labels[i]];
    cluster->parent = labels[i];
    add_facts (&cluster->total, &nodes->facts[i]);
    fc_add_scaled (fc_matrix_row (clusters.sums, labels[i]), nodes->facts[i].weight,
        fc_matrix_row (nodes->vectors, i), dimensions);
    fc_graph_for_edges (nodes->apart, i, edge)
      if (labels[nodes->apart->neighbours[edge]] != labels[i])
        add_together (cluster, labels[nodes->apart->neighbours[edge]],
            (guint) ceilf (1000 * nodes->apart->weights[edge]));
  }
  return clusters;
}

static void
clusters_clear (Clusters *clusters)
{
  for (guint i = 0; i < clusters->count; i++)
    g_clear_pointer (&clusters->all[i].together, g_hash_table_unref);
  g_free (clusters->all);
  g_free (clusters->sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Clusters, clusters_clear)

static guint
find_root (Clusters *clusters, guint index)
{
  Cluster *all = clusters->all;
  while (all[index].parent != index)
    index = all[index].parent = all[all[index].parent].parent;
  return index;
}

static float
score (const Clusters *clusters, guint a, guint b)
{
  const FcNode *first = &clusters->all[a].total, *second = &clusters->all[b].total;
  float together = (float) milliseconds_together (&clusters->all[a], b) / 1000;
  float share = together > 0 ? MIN (together / MIN (first->seconds, second->seconds), 1) : 0;
  return fc_cluster_likeness (fc_matrix_row (clusters->sums, a), first->weight,
             fc_matrix_row (clusters->sums, b), second->weight, clusters->sums->columns) -
      FC_TOGETHER_PENALTY * share;
}

static Pair
pair_new (const Clusters *clusters, guint a, guint b, float leniency)
{
  float evidence = MIN (clusters->all[a].total.evidence, clusters->all[b].total.evidence);
  return (Pair){ score (clusters, a, b) - leniency * fc_merge_bar (clusters->threshold, evidence),
    MIN (a, b), MAX (a, b) };
}

static void
join (Clusters *clusters, guint a, guint b)
{
  guint heavy = clusters->all[a].total.weight >= clusters->all[b].total.weight ? a : b,
        light = a + b - heavy;
  Cluster *kept = &clusters->all[heavy], *gone = &clusters->all[light];
  GHashTableIter iterator;
  gpointer other, milliseconds;

  gone->parent = heavy;
  add_facts (&kept->total, &gone->total);
  fc_add_scaled (fc_matrix_row (clusters->sums, heavy), 1, fc_matrix_row (clusters->sums, light),
      clusters->sums->columns);
  if (!gone->together)
    return;
  for (g_hash_table_iter_init (&iterator, gone->together);
       g_hash_table_iter_next (&iterator, &other, &milliseconds);) {
    Cluster *third = &clusters->all[GPOINTER_TO_UINT (other)];
    g_hash_table_remove (third->together, GUINT_TO_POINTER (light));
    if (third != kept) {
      add_together (kept, GPOINTER_TO_UINT (other), GPOINTER_TO_UINT (milliseconds));
      add_together (third, heavy, GPOINTER_TO_UINT (milliseconds));
    }
  }
  g_clear_pointer (&gone->together, g_hash_table_unref);
}

/* A binary heap of Pair, the greatest margin on top. */
static void
heap_push (GArray *heap, Pair pair)
{
  guint place = heap->len;
  Pair *pairs = fc_array_at (g_array_set_size (heap, place + 1), Pair, 0);
  for (; place > 0 && pairs[(place - 1) / 2].margin < pair.margin; place = (place - 1) / 2)
    pairs[place] = pairs[(place - 1) / 2];
  pairs[place] = pair;
}

static Pair
heap_pop (GArray *heap)
{
  Pair *pairs = fc_array_at (heap, Pair, 0), top = pairs[0], last = pairs[heap->len - 1];
  guint count = heap->len - 1, place = 0;
  for (guint child; (child = 2 * place + 1) < count; place = child) {
    child += child + 1 < count && pairs[child + 1].margin > pairs[child].margin;
    if (pairs[child].margin <= last.margin)
      break;
    pairs[place] = pairs[child];
  }
  pairs[place] = last;
  g_array_set_size (heap, count);
  return top;
}

/* Rows whose dot products are the likenesses. */
static FcMatrix *
likeness_rows (const Clusters *clusters)
{
  FcMatrix *rows = fc_matrix_copy (clusters->sums);
  for (guint i = 0; i < rows->rows; i++) {
    float length = fc_normalise (fc_matrix_row (rows, i), rows->columns);
    fc_scale (
        fc_matrix_row (rows, i), sqrtf (length / clusters->all[i].total.weight), rows->columns);
  }
  return rows;
}

/* Returns how many merges it made. Pairs that the round's neighbours do not hold wait for a later
 * round, and so must the pairs below @min_margin, which one of those might beat. */
static guint
merge_round (Clusters *clusters, float leniency, float min_margin, guint max_merges)
{
  g_autoptr (FcMatrix) rows = likeness_rows (clusters);
  g_autoptr (FcNeighbours) near =
      fc_neighbours_find (rows, rows, CANDIDATES, FC_BY_DOT_PRODUCT, NULL);
  g_autoptr (GArray) heap = fc_array_new (Pair);
  guint n_merges = 0;

  for (guint a = 0; a < clusters->count; a++) {
    for (guint i = 0; i < near->counts[a]; i++) {
      Pair pair = pair_new (clusters, a, fc_neighbours_of (near, a)[i].index, leniency);
      if (pair.margin >= min_margin)
        heap_push (heap, pair);
    }
  }
  /* A pair is scored anew when it comes up, since its clusters may have grown. */
  while (heap->len > 0 && n_merges < max_merges) {
    Pair old = heap_pop (heap);
    guint a = find_root (clusters, old.a), b = find_root (clusters, old.b);
    if (a == b)
      continue;
    Pair pair = pair_new (clusters, a, b, leniency);
    if (pair.margin < min_margin)
      continue;
    if (heap->len > 0 && pair.margin < fc_array_at (heap, Pair, 0)->margin) {
      heap_push (heap, pair);
    } else {
      join (clusters, a, b);
      n_merges++;
    }
  }
  return n_merges;
}

guint
fc_merge (const FcNodes *nodes, guint *labels, float leniency, guint min_clusters)
{
  /* In thresholds. The sure merges come first, so that the doubtful ones see whole clusters. */
  static const float stages[] = { 0.4F, 0.15F, 0 };

  for (guint stage = 0;; stage = MIN (stage + 1, G_N_ELEMENTS (stages) - 1)) {
    g_auto (Clusters) clusters = clusters_new (nodes, labels);
    if (clusters.count <= MAX (min_clusters, 1))
      return clusters.count;
    if (merge_round (&clusters, leniency, stages[stage] * nodes->threshold,
            clusters.count - min_clusters) == 0 &&
        stages[stage] == 0)
      return clusters.count;
    for (guint i = 0; i < nodes->count; i++)
      labels[i] = find_root (&clusters, labels[i]);
  }
}

void
fc_expel_strangers (const FcNodes *nodes, guint *labels)
{
  g_auto (Clusters) clusters = clusters_new (nodes, labels);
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
    if (fit < fc_merge_bar (nodes->threshold, node->evidence) && next_label < nodes->count) {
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
  g_auto (Clusters) clusters = clusters_new (nodes, labels);
  g_autofree float *weights = g_new0 (float, clusters.count);

  if (clusters.count <= count)
    return;
  for (guint i = 0; i < nodes->count; i++)
    weights[labels[i]] += nodes->facts[i].weight;
  g_autofree guint *order = fc_order_descending (weights, clusters.count);
  for (guint light = count; light < clusters.count; light++) {
    float best = -INFINITY;
    for (guint heavy = 0; heavy < count; heavy++) {
      float fit = score (&clusters, order[light], order[heavy]);
      if (fit > best) {
        best = fit;
        clusters.all[order[light]].parent = order[heavy];
      }
    }
  }
  for (guint i = 0; i < nodes->count; i++)
    labels[i] = clusters.all[labels[i]].parent;
}
