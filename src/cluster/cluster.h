/* Tracks into people, by any method. */
#pragma once

#include "cluster/problem.h"

/* Each track's cluster, numbered from 0, or FC_NOBODY if it is too poor to place. With
 * params->people given, every track is placed. The result does not depend on the order of the
 * tracks or on the number of cores. Thread-safe. The caller frees it. */
guint *fc_cluster (const FcProblem *problem, const FcClusterParams *params, GError **error);
