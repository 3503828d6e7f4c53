/* Tracks into people, by any method. */
#pragma once

#include "cluster/problem.h"

#define FC_NOBODY G_MAXUINT

/* A track below this quality can join a person, but is too poor to be one by itself. */
#define FC_MIN_FOUNDING_QUALITY 0.2F

/* Each track's cluster, numbered from 0, or FC_NOBODY if it is too poor to place. With
 * params->people given, every track is placed. The result does not depend on the order of the
 * tracks or on the number of cores. Thread-safe. The caller frees it. */
guint *fc_cluster (const FcProblem *problem, const FcClusterParams *params, GError **error);
