/* Holds a source's faces against a file of labelled ones. */
#pragma once

#include "cluster/measures.h"
#include "store/catalogue.h"

typedef struct {
  guint n_labelled, n_found;
  FcMatrix *counts; /* found faces by cluster (row) and true person (column) */
  GArray
      *cluster_ids;  /* guint: the person of each of the first rows; the rest are unknown tracks */
  GPtrArray *labels; /* the true people's, by column */
  int *match;        /* each of those first rows' column, or FC_UNASSIGNED */
  FcMeasures measures;
} FcEvaluation;

/* @path: CSV with the columns frame, x, y, w, h and person, which is "?" for a face that nobody
 * can tell. Only the frames that it lists count, and only the left view. */
FcEvaluation *fc_evaluate (FcStore *store, const FcCatalogue *catalogue, const FcSource *source,
    const char *path, GError **error);
void fc_evaluation_free (FcEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcEvaluation, fc_evaluation_free)
