/* Bottom-up merging of clusters, the best pair first. It is the whole of method=auto, and how the
 * other methods find the number of people. Two clusters with weighted mean vectors a and b score
 *
 *   a . b / sqrt (|a| |b|)  -  0.3 * (the share of the smaller one's time that both are on screen)
 *
 * The first term lies between average linkage (a . b), which keeps a person seen in many poses
 * split, and the cosine of the means, which lets a large cluster swallow strangers. */
#pragma once

#include "cluster/nodes.h"

#define FC_TOGETHER_PENALTY 0.3F

/* How alike two clusters are, from their weighted sums of unit vectors. */
float fc_cluster_likeness (
    const float *sum_a, float weight_a, const float *sum_b, float weight_b, guint dimensions);

/* The likeness that a face of @quality needs to join one of @n_people. */
float fc_merge_bar (float threshold, float quality, guint n_people);

/* Merges the clusters in @labels (each below the number of nodes) while a pair scores @leniency
 * times the threshold, and more than @min_clusters are left. Renumbers them from 0; returns how
 * many. */
guint fc_merge (const FcNodes *nodes, guint *labels, float leniency, guint min_clusters);

/* Strangers look more alike to an embedder in some casts than in others, and a large cast has more
 * chances of a lookalike. This is the nodes' threshold, raised to stand clear of the scores between
 * the clusters in @labels, which should be merged only where that is sure. */
float fc_threshold_for_strangers (const FcNodes *nodes, guint *labels);

/* Gives each cluster that has no clear face to the one clear cluster that it resembles, if any. */
void fc_adopt_poor_clusters (const FcNodes *nodes, guint *labels);

/* Gives each node that does not resemble the rest of its cluster a label of its own. */
void fc_expel_strangers (const FcNodes *nodes, guint *labels);

/* Leaves @count clusters: the heaviest, each with those of the others that resemble it most. */
void fc_keep_heaviest (const FcNodes *nodes, guint *labels, guint count);

/* Renumbers @count labels (each below @limit) from 0, in order of first use; returns how many. */
guint fc_renumber (guint *labels, guint count, guint limit);
