/* Clusters of nodes, and how alike two are. Those with weighted mean vectors a and b score
 *
 *   a . b / sqrt (|a| |b|)  -  0.3 * (the share of the smaller one's time that both are on screen)
 *
 * The first term lies between average linkage (a . b), which keeps a person seen in many poses
 * split, and the cosine of the means, which lets a large cluster swallow strangers. */
#pragma once

#include "cluster/nodes.h"

#define FC_TOGETHER_PENALTY 0.3F

typedef struct {
  FcNode total;
  guint parent;         /* itself, until it is merged */
  GHashTable *together; /* by cluster, milliseconds on screen with it; NULL for none */
} FcCluster;

typedef struct {
  guint count;
  FcCluster *all;
  FcMatrix *sums;
} FcClusters;

/* From each node's label, which is below the number of nodes. Renumbers @labels to match. */
FcClusters fc_clusters_new (const FcNodes *nodes, guint *labels);
void fc_clusters_clear (FcClusters *clusters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FcClusters, fc_clusters_clear)

float fc_clusters_score (const FcClusters *clusters, guint a, guint b);

/* Rows whose dot products are the scores' first terms. */
FcMatrix *fc_clusters_likeness_rows (const FcClusters *clusters);

/* @a and @b must be roots. */
void fc_clusters_join (FcClusters *clusters, guint a, guint b);
guint fc_clusters_find_root (FcClusters *clusters, guint index);

/* How alike two clusters are, from their weighted sums of unit vectors. */
float fc_cluster_likeness (
    const float *sum_a, float weight_a, const float *sum_b, float weight_b, guint dimensions);

/* Renumbers @count labels (each below @limit) from 0, in order of first use; returns how many. */
guint fc_renumber (guint *labels, guint count, guint limit);
