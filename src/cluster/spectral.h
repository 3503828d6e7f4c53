/* Partitions of a similarity graph by its eigenvectors. All return each node's part, below @k,
 * which is from 2 to one less than the nodes. The caller frees it. */
#pragma once

#include "cluster/graph.h"

/* Ng, Jordan and Weiss: k-means on the rows of the first @k eigenvectors, scaled to length 1. */
guint *fc_spectral (const FcGraph *graph, guint k, GError **error);

/* The same into a third more parts, of which the most densely joined are then merged. k-means on
 * exactly @k eigenvectors often splits one person, and pays for it by joining two. */
guint *fc_spectral_then_merge (const FcGraph *graph, guint k, GError **error);

/* Orfanidis et al.: the rows of eigenvectors 2 to @k, as they are, make a second graph with
 * weights 1 / distance^2 (eq. 6) but none where @apart has an edge; recursive Ncut splits that.
 * The paper takes one vector more, which lies inside a cluster and so cuts a clear person in two.
 */
guint *fc_double_spectral (
    const FcGraph *graph, const FcGraph *apart, guint k, float gap_limit, GError **error);

/* How many neighbours each of @n_nodes keeps in a similarity graph: all, as in the papers, while
 * that is cheap. */
guint fc_graph_neighbour_count (guint n_nodes);
