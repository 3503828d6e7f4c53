#include "cluster/cluster.h"

#include "base/order.h"
#include "cluster/chance.h"
#include "cluster/csvfc.h"
#include "cluster/founding.h"
#include "cluster/merge.h"
#include "cluster/ncut.h"
#include "cluster/spectral.h"

/* With the number of people unknown, a spectral method makes this many times the clusters that
 * plain merging finds, and its clusters are then merged. */
#define OVERSPLIT 1.3F
/* With the number given, merging goes on this far below its bar before the rest are shared out. */
#define LENIENCY_WHEN_GIVEN 0.7F
/* Merges are made in stages, so that the doubtful ones see whole clusters: the sure ones, those at
 * this multiple of the threshold, and the rest. */
#define LIKELY_LENIENCY 1.15F
/* More eigenvectors than this take minutes. Merging finds any further people. */
#define MAX_PARTS 2000

typedef struct {
  const FcProblem *problem;
  const FcClusterParams *params;
  FcNodes *nodes;
  const guint *track_order, *node_of;
} Job;

static guint *
singletons (guint count)
{
  guint *labels = g_new0 (guint, count + 1);
  for (guint i = 0; i < count; i++)
    labels[i] = i;
  return labels;
}

static gboolean
is_by_sample (const Job *job)
{
  return job->params->method == FC_METHOD_CSVFC && job->problem->features == FC_FEATURES_GRAY;
}

/* The chosen method, as its paper has it. */
static guint *
partition (const Job *job, const FcNodes *nodes, guint k, GError **error)
{
  const FcClusterParams *params = job->params;

  if (k >= nodes->count)
    return singletons (nodes->count);
  if (k == 1)
    return g_new0 (guint, nodes->count);
  if (is_by_sample (job))
    return fc_csvfc_by_sample (job->problem, nodes, job->track_order, job->node_of, k, error);
  if (params->method == FC_METHOD_CSVFC)
    return fc_csvfc_by_track (nodes, k, error);

  g_autoptr (FcGraph) graph = fc_nodes_affinity (nodes);
  if (params->method == FC_METHOD_SPECTRAL)
    return fc_spectral (graph, k, error);
  if (params->method == FC_METHOD_NCUT)
    return fc_ncut (graph, k, 0, error);
  return fc_double_spectral (graph, nodes->apart, k, params->gap_limit, error);
}

static void
merge_in_stages (const FcNodes *nodes, guint *labels, guint people)
{
  fc_merge (nodes, labels, LIKELY_LENIENCY, people);
  fc_merge (nodes, labels, 1, people);
}

/* How many parts to ask a spectral method for, given the @merged labels of the @chosen nodes. */
static guint
count_parts (const guint *merged, guint n_nodes, const guint *chosen, guint n_chosen, guint people)
{
  g_autofree guint *labels = g_new (guint, n_chosen);
  for (guint i = 0; i < n_chosen; i++)
    labels[i] = merged[chosen[i]];
  float found = (float) MAX (fc_renumber (labels, n_chosen, n_nodes), people);
  return MAX (MIN ((guint) (OVERSPLIT * found), MAX_PARTS), people);
}

/* Labels the @count nodes at @indices by their @parts. A part goes by its first node's number,
 * which no other node has. */
static void
label_by_first_node (const guint *parts, const guint *indices, guint count, guint *labels)
{
  g_autofree guint *first_of = g_new0 (guint, count);
  for (guint i = count; i-- > 0;)
    first_of[parts[i]] = indices[i];
  for (guint i = 0; i < count; i++)
    labels[indices[i]] = first_of[parts[i]];
}

/* Partitions the nodes that are good enough, and leaves each other one alone: outliers would
 * otherwise take the first cuts. Only an embedding is made unreliable by a poor face. With @merged
 * NULL, it makes exactly the number of people given. */
static guint *
partition_good_nodes (const Job *job, const guint *merged, GError **error)
{
  const FcNodes *nodes = job->nodes;
  guint people = job->params->people, n_good = 0;
  g_autofree guint *good = g_new (guint, nodes->count);

  for (guint i = 0; i < nodes->count; i++)
    if (job->problem->features != FC_FEATURES_EMBEDDING ||
        nodes->facts[i].quality >= FC_MIN_FOUNDING_QUALITY)
      good[n_good++] = i;
  if (n_good < MAX (people, 1))
    return singletons (nodes->count);

  g_autoptr (FcNodes) chosen = n_good < nodes->count ? fc_nodes_select (nodes, good, n_good) : NULL;
  g_autofree guint *parts = partition (job, chosen ? chosen : nodes,
      merged ? count_parts (merged, nodes->count, good, n_good, people) : people, error);
  if (!parts)
    return NULL;
  guint *labels = singletons (nodes->count);
  label_by_first_node (parts, good, n_good, labels);
  return labels;
}

/* Fits the nodes' threshold to the cast on the way. */
static void
merge_down (const Job *job, FcNodes *nodes, guint *labels)
{
  fc_merge (nodes, labels, FC_SURE_LENIENCY, job->params->people);
  if (job->problem->features == FC_FEATURES_EMBEDDING)
    nodes->threshold = fc_threshold_for_strangers (nodes, labels);
  merge_in_stages (nodes, labels, job->params->people);
}

/* Gives the @count nodes at @indices the labels that they would get in a cast of their own, and
 * discards the blurs among them. */
static void
merge_source (const Job *job, const guint *indices, guint count, guint *labels)
{
  g_autoptr (FcNodes) nodes = fc_nodes_select (job->nodes, indices, count);
  g_autofree guint *parts = singletons (count);

  merge_down (job, nodes, parts);
  fc_adopt_poor_clusters (nodes, parts);
  fc_discard_blurs (nodes, parts, job->problem);
  for (guint i = 0; i < count; i++) {
    job->nodes->facts[indices[i]] = nodes->facts[i];
    memcpy (fc_matrix_row (job->nodes->vectors, indices[i]), fc_matrix_row (nodes->vectors, i),
        nodes->vectors->columns * sizeof (float));
  }
  label_by_first_node (parts, indices, count, labels);
}

/* The threshold rises with a cast's size, and an episode must not come out worse for being in an
 * archive. */
static void
merge_each_source (const Job *job, guint *labels)
{
  guint count = job->nodes->count;
  g_autofree float *sources = g_new (float, count);

  for (guint i = 0; i < count; i++)
    sources[i] = (float) job->nodes->facts[i].source;
  g_autofree guint *order = fc_order_descending (sources, count);
  for (guint first = 0, end = 0; first < count; first = end) {
    while (end < count && sources[order[end]] == sources[order[first]])
      end++;
    if (end - first > 1 && end - first < count)
      merge_source (job, order + first, end - first, labels);
  }
}

/* The whole of method=auto but its last step. */
static guint *
merge_singletons (const Job *job)
{
  guint *labels = singletons (job->nodes->count);

  if (job->problem->features == FC_FEATURES_EMBEDDING && job->params->people == 0)
    merge_each_source (job, labels);
  merge_down (job, job->nodes, labels);
  return labels;
}

static guint *
label_nodes (const Job *job, GError **error)
{
  const FcNodes *nodes = job->nodes;
  guint people = job->params->people;
  gboolean is_auto = job->params->method == FC_METHOD_AUTO;
  gboolean has_embeddings = job->problem->features == FC_FEATURES_EMBEDDING;

  /* Pixels and colours with the number given are the papers' own setting, and get their own
   * steps alone. */
  if (!is_auto && people > 0 && !has_embeddings)
    return partition_good_nodes (job, NULL, error);

  g_autofree guint *merged = merge_singletons (job);
  guint *labels = is_auto ? g_steal_pointer (&merged) : partition_good_nodes (job, merged, error);
  if (!labels)
    return NULL;
  if (!is_auto) {
    if (has_embeddings)
      fc_expel_strangers (nodes, labels);
    merge_in_stages (nodes, labels, people);
  }
  if (people > 0) {
    fc_merge (nodes, labels, LENIENCY_WHEN_GIVEN, people);
    fc_keep_heaviest (nodes, labels, people);
  } else if (has_embeddings) {
    fc_adopt_poor_clusters (nodes, labels);
    fc_discard_blurs (job->nodes, labels, job->problem);
  }
  return labels;
}

guint *
fc_cluster (const FcProblem *problem, const FcClusterParams *params, GError **error)
{
  guint n_tracks = problem->tracks->len;
  g_autofree guint *track_order = NULL;
  g_autofree guint *node_of = NULL;

  if (n_tracks == 0)
    return g_new0 (guint, 1);
  fc_blas_use_one_thread ();
  g_autoptr (FcNodes) nodes = fc_nodes_new (problem, &track_order, &node_of);
  g_autofree guint *labels =
      label_nodes (&(Job){ problem, params, nodes, track_order, node_of }, error);
  if (!labels)
    return NULL;

  g_autofree guint *person = fc_number_people (nodes, labels, params->people > 0);
  guint *result = g_new (guint, n_tracks);
  for (guint i = 0; i < n_tracks; i++)
    result[i] = person[labels[node_of[i]]];
  return result;
}
