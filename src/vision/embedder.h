/* Turns a sample into a vector whose direction says who it is. */
#pragma once

#include "vision/picture.h"

/* One thread at a time may use it. */
typedef struct FcEmbedder FcEmbedder;

/* @model: a description file (docs/models.md), the default network's .xml, or NULL to look for
 * that. A user's own model or device is tried out at once; the default is compiled only when
 * it is first needed. */
FcEmbedder *fc_embedder_new (const char *model, const char *device, GError **error);
void fc_embedder_free (FcEmbedder *embedder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcEmbedder, fc_embedder_free)

/* Names the weights and all else that shapes the vectors. Only vectors of one id are comparable. */
const char *fc_embedder_id (const FcEmbedder *embedder);

guint fc_embedder_dimensions (const FcEmbedder *embedder);

/* The cosine that one pair of strangers in a thousand reaches. */
float fc_embedder_threshold (const FcEmbedder *embedder);

/* Writes the vector of the JPEG @sample, or of its mirror image. The more the network can make of
 * the face, the longer it is. */
gboolean fc_embedder_run (
    FcEmbedder *embedder, GBytes *sample, gboolean mirrored, float *vector, GError **error);
