/* Reads from the store what clustering needs to know of a catalogue's tracks. */
#pragma once

#include "cast/describer.h"
#include "cast/settings.h"
#include "store/catalogue.h"

typedef struct {
  FcProblem problem;
  FcMatrix *track_vectors; /* one for each track: embeddings, or else grey pixels */
  float track_threshold;   /* for those */
  /* private: what the problem points to */
  FcMatrix *sample_vectors;
  float *blur;
  GByteArray *symbols;
  GArray *tracks, *must, *cannot;
} FcEvidence;

/* Embeddings that are missing, or of another model, are made from the stored samples, and are
 * stored in turn if @store is a writer. */
FcEvidence *fc_evidence_load (
    FcStore *store, const FcCatalogue *catalogue, const FcSettings *settings, GError **error);
void fc_evidence_free (FcEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcEvidence, fc_evidence_free)

/* Only each track's vector, as @describer makes them. */
FcMatrix *fc_evidence_load_vectors (
    FcStore *store, const FcCatalogue *catalogue, FcDescriber *describer, GError **error);
