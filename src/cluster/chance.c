#include "cluster/chance.h"

#include "base/order.h"
#include "cluster/neighbours.h"

#include <math.h>

/* Clear clusters that a poor one is scored against. */
#define CANDIDATES 16

/* A face that is only ever seen turned, dark or small scores low against its own person too. It
 * may join a clear person below the threshold, at a score above the best that chance gives among
 * so many people, if no other comes within the last of these. */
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
  return quality < FC_POOR_QUALITY ? leniency * threshold : threshold;
}

/* The indices of the clusters that have a clear face, or of those that have none. */
static GArray *
select_by_quality (const FcClusters *clusters, gboolean clear)
{
  GArray *indices = fc_array_new (guint);
  for (guint i = 0; i < clusters->count; i++)
    if ((clusters->all[i].total.quality >= FC_POOR_QUALITY) == clear)
      g_array_append_val (indices, i);
  return indices;
}

float
fc_threshold_for_strangers (const FcNodes *nodes, guint *labels)
{
  g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
  g_autoptr (GArray) clear = select_by_quality (&clusters, TRUE);
  g_autoptr (FcMatrix) rows = fc_clusters_likeness_rows (&clusters);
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
  return CLAMP (chance, nodes->threshold, FC_SURE_LENIENCY * nodes->threshold);
}

void
fc_adopt_poor_clusters (const FcNodes *nodes, guint *labels)
{
  g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
  g_autoptr (GArray) clear = select_by_quality (&clusters, TRUE);
  g_autoptr (GArray) poor = select_by_quality (&clusters, FALSE);
  if (clear->len == 0 || poor->len == 0)
    return;

  g_autoptr (FcMatrix) rows = fc_clusters_likeness_rows (&clusters);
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
      float fit = fc_clusters_score (&clusters, orphan, candidate);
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
