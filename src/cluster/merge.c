#include "cluster/merge.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

/* Pairs are sought among each cluster's nearest, and sought anew when those run out. */
#define CANDIDATES 16

/* A face that is only ever seen turned, dark or small scores low against its own person too. It
 * may join a clear person below the threshold, at a score above the best that chance gives among
 * so many people, if no other comes within the last of these. */
#define POOR_QUALITY 0.6F
#define MIN_POOR_LENIENCY 0.5F
#define POOR_LEAD_THRESHOLDS 0.08F

/* The spread of strangers' scores is judged from at most this many clear clusters. */
#define MIN_STRANGERS 6
#define MAX_STRANGERS 200
/* A few say little of the deviation, so the usual one, in thresholds, counts as this many more. */
#define USUAL_DEVIATION 0.25F
#define USUAL_WEIGHT 30
/* Lookalikes are more common than a normal distribution has them, the more so the further out. */
#define TAIL_STRETCH 1.75F
#define TAIL_START 1.5F
/* The threshold is at most this many times the embedder's own. */
#define MAX_THRESHOLD_RISE 1.4F

typedef struct {
  FcNode total;
  guint parent;         /* itself, until it is merged */
  GHashTable *together; /* by cluster, milliseconds on screen with it; NULL for none */
} Cluster;

typedef struct {
  guint count;
  Cluster *all;
  FcMatrix *sums;
} Clusters;

typedef struct {
  float score;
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

/* In standard deviations, about the greatest of @count scores that are all chance. */
static float
expected_greatest (guint count)
{
  return sqrtf (2 * logf ((float) MAX (count, 1)));
}

float
fc_merge_bar (float threshold, float quality, guint n_people)
{
  float leniency = CLAMP (USUAL_DEVIATION * expected_greatest (n_people), MIN_POOR_LENIENCY, 1);
  return quality < POOR_QUALITY ? leniency * threshold : threshold;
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
  total->quality = MAX (total->quality, part->quality);
  total->seconds += part->seconds;
}

/* Renumbers @labels to match. */
static Clusters
clusters_new (const FcNodes *nodes, guint *labels)
{
  guint count = fc_renumber (labels, nodes->count, nodes->count),
        dimensions = nodes->vectors->columns;
  Clusters clusters = { count, g_new0 (Cluster, count), fc_matrix_new (count, dimensions) };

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
pair_new (const Clusters *clusters, guint a, guint b)
{
  return (Pair){ score (clusters, a, b), MIN (a, b), MAX (a, b) };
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

/* Returns how many merges it made. */
static guint
merge_round (Clusters *clusters, float bar, guint max_merges)
{
  g_autoptr (FcMatrix) rows = likeness_rows (clusters);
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
    guint a = find_root (clusters, old.a), b = find_root (clusters, old.b);
    if (a == b)
      continue;
    Pair pair = pair_new (clusters, a, b);
    if (pair.score < bar)
      continue;
    if (heap->len > 0 && pair.score < fc_array_at (heap, Pair, 0)->score) {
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
  for (;;) {
    g_auto (Clusters) clusters = clusters_new (nodes, labels);
    if (clusters.count <= MAX (min_clusters, 1) ||
        merge_round (&clusters, leniency * nodes->threshold, clusters.count - min_clusters) == 0)
      return clusters.count;
    for (guint i = 0; i < nodes->count; i++)
      labels[i] = find_root (&clusters, labels[i]);
  }
}

/* The indices of the clusters that have a clear face, or of those that have none. */
static GArray *
select_by_quality (const Clusters *clusters, gboolean clear)
{
  GArray *indices = fc_array_new (guint);
  for (guint i = 0; i < clusters->count; i++)
    if ((clusters->all[i].total.quality >= POOR_QUALITY) == clear)
      g_array_append_val (indices, i);
  return indices;
}

float
fc_threshold_for_strangers (const FcNodes *nodes, guint *labels)
{
  g_auto (Clusters) clusters = clusters_new (nodes, labels);
  g_autoptr (GArray) clear = select_by_quality (&clusters, TRUE);
  g_autoptr (FcMatrix) rows = likeness_rows (&clusters);
  guint count = MIN (clear->len, MAX_STRANGERS), n_pairs = 0;
  g_autofree float *scores = g_new (float, (gsize) count *count + 1);

  if (count < MIN_STRANGERS)
    return nodes->threshold;
  for (guint a = 0; a < count; a++)
    for (guint b = 0; b < a; b++)
      scores[n_pairs++] = fc_dot (fc_matrix_row (rows, g_array_index (clear, guint, a)),
          fc_matrix_row (rows, g_array_index (clear, guint, b)), rows->columns);
  /* From the lower half, which the pairs that are one person do not reach. */
  float median = fc_quantile (scores, n_pairs, 0.5),
        deviation = median - fc_quantile (scores, n_pairs, 0.16);
  deviation = (deviation * (float) count + USUAL_DEVIATION * nodes->threshold * USUAL_WEIGHT) /
      ((float) count + USUAL_WEIGHT);
  float chance = median +
      deviation * (TAIL_START + TAIL_STRETCH * (expected_greatest (clear->len) - TAIL_START));
  return CLAMP (chance, nodes->threshold, MAX_THRESHOLD_RISE * nodes->threshold);
}

void
fc_adopt_poor_clusters (const FcNodes *nodes, guint *labels)
{
  g_auto (Clusters) clusters = clusters_new (nodes, labels);
  g_autoptr (GArray) clear = select_by_quality (&clusters, TRUE);
  g_autoptr (GArray) poor = select_by_quality (&clusters, FALSE);
  if (clear->len == 0 || poor->len == 0)
    return;

  g_autoptr (FcMatrix) rows = likeness_rows (&clusters);
  g_autoptr (FcMatrix) clear_rows =
      fc_matrix_select_rows (rows, fc_array_at (clear, guint, 0), clear->len);
  g_autoptr (FcMatrix) poor_rows =
      fc_matrix_select_rows (rows, fc_array_at (poor, guint, 0), poor->len);
  g_autoptr (FcNeighbours) near =
      fc_neighbours_find (poor_rows, clear_rows, CANDIDATES, FC_BY_DOT_PRODUCT, NULL);
  for (guint i = 0; i < poor->len; i++) {
    guint orphan = g_array_index (poor, guint, i), best = orphan;
    float first = -INFINITY, second = -INFINITY;
    for (guint j = 0; j < near->counts[i]; j++) {
      guint candidate = g_array_index (clear, guint, fc_neighbours_of (near, i)[j].index);
      float fit = score (&clusters, orphan, candidate);
      second = MAX (second, MIN (first, fit));
      best = fit > first ? candidate : best;
      first = MAX (first, fit);
    }
    if (first > fc_merge_bar (nodes->threshold, 0, clear->len) &&
        first - second > POOR_LEAD_THRESHOLDS * nodes->threshold)
      clusters.all[orphan].parent = best;
  }
  for (guint i = 0; i < nodes->count; i++)
    labels[i] = clusters.all[labels[i]].parent;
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
