/* Recursive normalised cuts (Shi and Malik, 2000). Each cut thresholds the second eigenvector of
 * a part, as the relaxation of
 *
 *   minimise  cut (A, B) / volume (A) + cut (A, B) / volume (B)
 *
 * and the cheapest cut of any part is made next. */
#pragma once

#include "cluster/graph.h"

/* Each node's part, below @k, which is at most the number of nodes. The caller frees it. */
guint *fc_ncut (const FcGraph *graph, guint k, float gap_limit, GError **error);

/* The double spectral paper's threshold: the middle of the greatest gap between @values that is
 * within @gap_limit times their largest magnitude of zero; zero if there is none. */
float fc_greatest_gap (const float *values, guint count, float gap_limit);
