#include "cluster/clusters.h"

#include <math.h>

float
fc_cluster_likeness (
    const float *sum_a, float weight_a, const float *sum_b, float weight_b, guint dimensions)
{
  float lengths =
      sqrtf (fc_dot (sum_a, sum_a, dimensions)) * sqrtf (fc_dot (sum_b, sum_b, dimensions));
  return lengths > 0 ? fc_dot (sum_a, sum_b, dimensions) / sqrtf (lengths * weight_a * weight_b)
                     : 0;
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
milliseconds_together (const FcCluster *cluster, guint other)
{
  return cluster->together
      ? GPOINTER_TO_UINT (g_hash_table_lookup (cluster->together, GUINT_TO_POINTER (other)))
      : 0;
}

static void
add_together (FcCluster *cluster, guint other, guint milliseconds)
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

FcClusters
fc_clusters_new (const FcNodes *nodes, guint *labels)
{
  guint count = fc_renumber (labels, nodes->count, nodes->count),
        dimensions = nodes->vectors->columns;
  FcClusters clusters = { count, g_new0 (FcCluster, count), fc_matrix_new (count, dimensions) };

  for (guint i = 0; i < nodes->count; i++) {
    FcCluster *cluster = &clusters.all[labels[i]];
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

void
fc_clusters_clear (FcClusters *clusters)
{
  for (guint i = 0; i < clusters->count; i++)
    g_clear_pointer (&clusters->all[i].together, g_hash_table_unref);
  g_free (clusters->all);
  g_free (clusters->sums);
}

guint
fc_clusters_find_root (FcClusters *clusters, guint index)
{
  FcCluster *all = clusters->all;
  while (all[index].parent != index)
    index = all[index].parent = all[all[index].parent].parent;
  return index;
}

float
fc_clusters_score (const FcClusters *clusters, guint a, guint b)
{
  const FcNode *first = &clusters->all[a].total, *second = &clusters->all[b].total;
  float together = (float) milliseconds_together (&clusters->all[a], b) / 1000;
  float share = together > 0 ? MIN (together / MIN (first->seconds, second->seconds), 1) : 0;
  return fc_cluster_likeness (fc_matrix_row (clusters->sums, a), first->weight,
             fc_matrix_row (clusters->sums, b), second->weight, clusters->sums->columns) -
      FC_TOGETHER_PENALTY * share;
}

void
fc_clusters_join (FcClusters *clusters, guint a, guint b)
{
  guint heavy = clusters->all[a].total.weight >= clusters->all[b].total.weight ? a : b,
        light = a + b - heavy;
  FcCluster *kept = &clusters->all[heavy], *gone = &clusters->all[light];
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
    FcCluster *third = &clusters->all[GPOINTER_TO_UINT (other)];
    g_hash_table_remove (third->together, GUINT_TO_POINTER (light));
    if (third != kept) {
      add_together (kept, GPOINTER_TO_UINT (other), GPOINTER_TO_UINT (milliseconds));
      add_together (third, heavy, GPOINTER_TO_UINT (milliseconds));
    }
  }
  g_clear_pointer (&gone->together, g_hash_table_unref);
}

FcMatrix *
fc_clusters_likeness_rows (const FcClusters *clusters)
{
  FcMatrix *rows = fc_matrix_copy (clusters->sums);
  for (guint i = 0; i < rows->rows; i++) {
    float length = fc_normalise (fc_matrix_row (rows, i), rows->columns);
    fc_scale (
        fc_matrix_row (rows, i), sqrtf (length / clusters->all[i].total.weight), rows->columns);
  }
  return rows;
}
