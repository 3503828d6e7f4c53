/* Writes each face as a sparse mix of the faces it is not linked to:
 *
 *   minimise  |y_i - Y a|^2 / 2 + penalty |a|_1   with a_j = 0 where j is i or is linked to i
 *
 * CS-VFC (eq. 4) asks for y_i = Y a exactly, which has no solution once there are more dimensions
 * than faces. Codes are short and use near neighbours, so each is solved over its nearest faces
 * only, by greedy coordinate descent: there is no N x N matrix. */
#pragma once

#include "cluster/neighbours.h"

typedef struct {
  float penalty;         /* 0 to 1; a face with no cosine above it gets an empty code */
  gboolean non_negative; /* an opposite embedding is no evidence of the same person */
  guint candidates;      /* the nearest faces that a code may use */
} FcSparseParams;

/* @faces: one unit-length row per face. Returns each face's code, as its neighbours' scores. */
FcNeighbours *fc_sparse_represent (
    const FcMatrix *faces, const FcGraph *linked, const FcSparseParams *params);

/* CS-VFC's eq. 5 and 6: each code scaled by its largest entry, W = |A| + |A|', and the FcEdges in
 * @must (or NULL) above all other weights. Cannot-links are zero already. */
FcGraph *fc_sparse_affinity (const FcNeighbours *codes, const GArray *must);
