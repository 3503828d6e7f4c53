/* How well clusters agree with the truth. */
#pragma once

#include "cluster/matrix.h"

typedef struct {
  double matched; /* items that are right under the best one-to-one match of clusters to people */
  double purity;  /* the share that belong to their cluster's majority */
  double nmi;     /* mutual information over the mean of the two entropies */
  double bcubed_f;
  double merged_f; /* the double spectral paper's: F-measure, weighted by person, after merging
                    * the clusters that have the same majority */
} FcMeasures;

/* @counts: the items of each cluster (row) and true person (column); not all zero. Only the first
 * @n_matchable rows may be matched to a person; the rest are tracks that were left unknown.
 * @person_of, if not NULL, is set to each of those rows' match or FC_UNASSIGNED; free it. */
FcMeasures fc_measure (const FcMatrix *counts, guint n_matchable, int **person_of);
