/* The units that the methods work on: a node is a set of must-linked tracks, so no method can
 * break a must-link. Nodes are in the order of their features, so that no result depends on the
 * order of the tracks. */
#pragma once

#include "cluster/problem.h"

/* What an embedder's threshold is to its vectors. These are the best over the labelled videos. */
#define FC_GRAY_THRESHOLD 0.65F
#define FC_HSV_MI_THRESHOLD 0.6F

typedef struct {
  float weight;           /* in its cluster's mean */
  float quality, seconds; /* as in FcProblemTrack */
  guint source;
} FcNode;

typedef struct {
  guint count;
  FcNode *facts;
  FcMatrix *vectors;    /* a row of length 1 for each node */
  FcMatrix *similarity; /* for features that are not compared by cosine, else NULL */
  FcGraph *apart;       /* seconds on screen together */
  float threshold;      /* the score of the vectors above which two are one person */
} FcNodes;

/* Sets @track_order to the tracks in the order of their features, and @node_of to each track's
 * node. The caller frees all three. */
FcNodes *fc_nodes_new (const FcProblem *problem, guint **track_order, guint **node_of);
void fc_nodes_free (FcNodes *nodes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcNodes, fc_nodes_free)

/* The nodes at the rising @indices. */
FcNodes *fc_nodes_select (const FcNodes *nodes, const guint *indices, guint count);

/* Who resembles whom, for the spectral methods. Cannot-linked nodes have no edge. */
FcGraph *fc_nodes_affinity (const FcNodes *nodes);

/* A track's weight in its person's mean. */
float fc_track_weight (float quality, float seconds);
