/* The scores that strangers reach by chance, and the bars that follow from them. */
#pragma once

#include "cluster/clusters.h"

/* This multiple of the embedder's threshold is above any score of strangers. Merges above it are
 * sure, and no cast raises the threshold further. */
#define FC_SURE_LENIENCY 1.4F

/* The likeness that a face of @quality needs to join one of @n_people. */
float fc_merge_bar (float threshold, float quality, guint n_people);

/* Strangers look more alike to an embedder in some casts than in others, and a large cast has more
 * chances of a lookalike. This is the nodes' threshold, raised to stand clear of the scores between
 * the clusters in @labels, which should be merged only where that is sure. */
float fc_threshold_for_strangers (const FcNodes *nodes, guint *labels);

/* Gives each cluster that has no clear face to the one clear cluster that it resembles, if any. */
void fc_adopt_poor_clusters (const FcNodes *nodes, guint *labels);
