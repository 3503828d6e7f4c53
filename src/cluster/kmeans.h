/* Lloyd's k-means: minimises the sum of squared distances from each point to its cluster's mean. */
#pragma once

#include "cluster/matrix.h"

/* Each row's cluster, below @k. The start is farthest-first, not random: spectral coordinates
 * form tight, far-apart groups, and the result must be repeatable. The caller frees it. */
guint *fc_kmeans (const FcMatrix *points, guint k);
