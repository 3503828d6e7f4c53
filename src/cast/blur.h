/* An embedder sends the faces that it can make nothing of towards one place, where they all look
 * alike. This finds that place. */
#pragma once

#include "vision/embedder.h"

/* The unit-length vector of blotches of skin colour, which the caller frees. It takes eight runs of
 * the network, and is the same each time. */
float *fc_blur_vector (FcEmbedder *embedder, GError **error);
