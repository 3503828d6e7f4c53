/* CS-VFC (Zhou, Zhang, Li, Shi and Cao, 2014): sparse codes that avoid the links, a graph from the
 * codes and the links, and spectral clustering of that. Both return each node's part, below @k,
 * which is from 2 to one less than the nodes. The caller frees it. */
#pragma once

#include "cluster/nodes.h"

/* As in the paper: each sample is a node of the graph, and a track takes its samples' majority.
 * For grey pixels. @track_order and @node_of are from fc_nodes_new(). */
guint *fc_csvfc_by_sample (const FcProblem *problem, const FcNodes *nodes, const guint *track_order,
    const guint *node_of, guint k, GError **error);

/* Each track is a node of the graph, and codes are short and non-negative. For embeddings, whose
 * samples form a clique for each track, which an extra or a blur then takes a cluster with. */
guint *fc_csvfc_by_track (const FcNodes *nodes, guint k, GError **error);
