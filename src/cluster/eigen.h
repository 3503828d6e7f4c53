/* The lowest eigenvectors of a graph's normalised Laplacian, L = I - D^-1/2 W D^-1/2. */
#pragma once

#include "cluster/graph.h"
#include "cluster/matrix.h"

/* Eigenvectors 2 to @count + 1, as columns of length 1; the first, D^1/2 1, says nothing.
 * @count is from 1 to one less than the nodes. A node with no edge has eigenvalue 1. */
FcMatrix *fc_laplacian_eigenvectors (const FcGraph *graph, guint count, GError **error);
