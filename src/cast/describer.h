/* Gives each track one vector, for as few runs of the network as leave no doubt. One thread at a
 * time may use a describer. */
#pragma once

#include "track/track.h"
#include "vision/embedder.h"

typedef struct FcDescriber FcDescriber;

/* Takes @embedder. With NULL, the vectors are of grey pixels. */
FcDescriber *fc_describer_new (FcEmbedder *embedder);
void fc_describer_free (FcDescriber *describer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcDescriber, fc_describer_free)

guint fc_describer_dimensions (const FcDescriber *describer);
/* The likeness above which two vectors are of one person. */
float fc_describer_threshold (const FcDescriber *describer);
/* fc_embedder_id(), or NULL for grey pixels. */
const char *fc_describer_model (const FcDescriber *describer);

/* Writes the unit-length @vector of @track. It depends on the tracks that this describer saw
 * before. */
gboolean fc_describer_run (
    FcDescriber *describer, const FcTrack *track, float *vector, GError **error);
