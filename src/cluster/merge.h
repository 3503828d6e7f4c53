/* Bottom-up merging of clusters, the best pair first. It is the heart of method=auto, and how the
 * other methods find the number of people. */
#pragma once

#include "cluster/clusters.h"

/* Merges the clusters in @labels (each below the number of nodes) while a pair scores @leniency
 * times the threshold, and more than @min_clusters are left. Renumbers them from 0; returns how
 * many. */
guint fc_merge (const FcNodes *nodes, guint *labels, float leniency, guint min_clusters);

/* Gives each node that does not resemble the rest of its cluster a label of its own. */
void fc_expel_strangers (const FcNodes *nodes, guint *labels);

/* Leaves @count clusters: the heaviest, each with those of the others that resemble it most. */
void fc_keep_heaviest (const FcNodes *nodes, guint *labels, guint count);
