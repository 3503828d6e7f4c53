#include "cluster/cluster.h"

#include "base/order.h"
#include "cluster/csvfc.h"
#include "cluster/merge.h"
#include "cluster/ncut.h"
#include "cluster/spectral.h"

/* With the number of people unknown, a spectral method makes this many times the clusters that
 * plain merging finds, and its clusters are then merged. */
#define OVERSPLIT TUNE (oversplit, 1.3F)
/* With the number given, merging goes on this far below its bar before the rest are shared out. */
#define LENIENCY_WHEN_GIVEN TUNE (lenient, 0.7F)
/* More eigenvectors than this take minutes. Merging finds any further people. */
#define MAX_PARTS 2000

typedef struct {
  const FcProblem *problem;
  const FcClusterParams *params;
  const FcNodes *nodes;
  const guint *track_order, *node_of;
} Job;

static guint *
singletons (guint count)
{
  guint *labels = g_new (guint, count + 1);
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

static guint
count_parts (const FcNodes *nodes, guint people)
{
  g_autofree guint *labels = singletons (nodes->count);
  float found = (float) MAX (fc_merge (nodes, labels, 1, 1), people);
  return MAX (MIN ((guint) (OVERSPLIT * found), MAX_PARTS), people);
}

/* Partitions the nodes that are good enough, and leaves each other one alone: outliers would
 * otherwise take the first cuts. Only an embedding is made unreliable by a poor face. */
static guint *
partition_good_nodes (const Job *job, gboolean exactly, GError **error)
{
  const FcNodes *nodes = job->nodes;
  guint people = job->params->people, n_good = 0;
  g_autofree guint *good = g_new (guint, nodes->count);

  for (guint i = 0; i < nodes->count; i++)
    if (job->problem->features != FC_FEATURES_EMBEDDING ||
        nodes->facts[i].quality >= TUNE (good, 0.2F))
      good[n_good++] = i;
  if (n_good <= MAX (people, 1))
    return singletons (nodes->count);

  g_autoptr (FcNodes) chosen = fc_nodes_select (nodes, good, n_good);
  g_autofree guint *parts =
      partition (job, chosen, exactly ? people : count_parts (chosen, people), error);
  if (!parts)
    return NULL;
  /* A part goes by its first node's number, which no node that is left alone has. */
  guint *labels = singletons (nodes->count);
  g_autofree guint *first_of = g_new0 (guint, n_good);
  for (guint i = n_good; i-- > 0;)
    first_of[parts[i]] = good[i];
  for (guint i = 0; i < n_good; i++)
    labels[good[i]] = first_of[parts[i]];
  return labels;
}

static guint *
label_nodes (const Job *job, GError **error)
{
  const FcNodes *nodes = job->nodes;
  guint people = job->params->people;
  gboolean is_auto = job->params->method == FC_METHOD_AUTO;
  /* Pixels and colours with the number given are the papers' own setting, and get their own
   * steps alone. Embeddings can be trusted to mend a partition. */
  gboolean as_published =
      !is_auto && people > 0 && (job->problem->features != FC_FEATURES_EMBEDDING || TUNE (pure, 0));

  guint *labels =
      is_auto ? singletons (nodes->count) : partition_good_nodes (job, as_published, error);
  if (!labels)
    return NULL;
  if (!as_published) {
    if (!is_auto)
      fc_expel_strangers (nodes, labels);
    fc_merge (nodes, labels, people ? LENIENCY_WHEN_GIVEN : 1, people);
  }
  if (people > 0)
    fc_keep_heaviest (nodes, labels, people);
  return labels;
}

/* Returns each label's new number, or FC_NOBODY if none of its nodes could found a person. */
static guint *
number_people (const FcNodes *nodes, const guint *labels, gboolean keep_all)
{
  guint *person = g_new (guint, nodes->count), n_people = 0;
  memset (person, 0xff, nodes->count * sizeof *person);
  for (guint i = 0; i < nodes->count; i++)
    if (person[labels[i]] == FC_NOBODY &&
        (keep_all || nodes->facts[i].quality >= FC_MIN_FOUNDING_QUALITY))
      person[labels[i]] = n_people++;
  return person;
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

  g_autofree guint *person = number_people (nodes, labels, params->people > 0);
  guint *result = g_new (guint, n_tracks);
  for (guint i = 0; i < n_tracks; i++)
    result[i] = person[labels[node_of[i]]];
  return result;
}
