#include "cluster/founding.h"

#include "cluster/clusters.h"

/* A face that a video shows only for a moment must be twice as clear to be a new person: it is
 * more often a blur, or someone known who has moved. A photo has no more to show. */
#define STILL_SECONDS 0.1F
#define GLIMPSE_SECONDS 0.5F

/* Poor faces whose mean is this many thresholds like a blur have nothing else in common. */
#define BLUR_THRESHOLDS 1.4F

gboolean
fc_can_found (float quality, float seconds)
{
  gboolean is_glimpse = seconds > STILL_SECONDS && seconds < GLIMPSE_SECONDS;
  return quality >= (is_glimpse ? 2.0F : 1.0F) * FC_MIN_FOUNDING_QUALITY;
}

void
fc_discard_blurs (FcNodes *nodes, guint *labels, const FcProblem *problem)
{
  if (!problem->blur)
    return;
  g_auto (FcClusters) clusters = fc_clusters_new (nodes, labels);
  g_autofree float *clear_seconds = g_new0 (float, clusters.count);
  g_autofree gboolean *is_blur = g_new0 (gboolean, clusters.count);
  guint dimensions = nodes->vectors->columns;

  for (guint i = 0; i < nodes->count; i++)
    if (nodes->facts[i].quality >= FC_POOR_QUALITY)
      clear_seconds[labels[i]] += nodes->facts[i].seconds;
  fc_matrix_normalise_rows (clusters.sums);
  for (guint i = 0; i < clusters.count; i++)
    is_blur[i] = clear_seconds[i] < clusters.all[i].total.seconds / 2 &&
        fc_dot (fc_matrix_row (clusters.sums, i), problem->blur, dimensions) >
            BLUR_THRESHOLDS * problem->threshold;
  for (guint i = 0; i < nodes->count; i++) {
    if (is_blur[labels[i]]) {
      nodes->facts[i].quality = 0;
      memset (fc_matrix_row (nodes->vectors, i), 0, dimensions * sizeof (float));
    }
  }
}

/* Whether @node is on screen with each of the @n_people, and so is none of them. With only one
 * person that says too little: any blur behind a speaker would do. */
static gboolean
is_beside_everyone (
    const FcNodes *nodes, guint node, const guint *labels, const guint *person, guint n_people)
{
  if (n_people < 2 || nodes->apart->first[node + 1] - nodes->apart->first[node] < n_people)
    return FALSE;
  g_autoptr (GHashTable) beside = g_hash_table_new (NULL, NULL);
  fc_graph_for_edges (nodes->apart, node, edge)
    if (person[labels[nodes->apart->neighbours[edge]]] < n_people)
      g_hash_table_add (beside, GUINT_TO_POINTER (labels[nodes->apart->neighbours[edge]]));
  return g_hash_table_size (beside) == n_people;
}

guint *
fc_number_people (const FcNodes *nodes, const guint *labels, gboolean keep_all)
{
  guint *person = g_new (guint, nodes->count), n_people = 0;

  memset (person, 0xff, nodes->count * sizeof *person);
  for (guint i = 0; i < nodes->count; i++) {
    const FcNode *node = &nodes->facts[i];
    if (person[labels[i]] == FC_NOBODY && (keep_all || fc_can_found (node->quality, node->seconds)))
      person[labels[i]] = n_people++;
  }
  for (guint i = 0, n_clear = n_people; i < nodes->count; i++)
    if (person[labels[i]] == FC_NOBODY && is_beside_everyone (nodes, i, labels, person, n_clear))
      person[labels[i]] = n_people++;
  return person;
}
