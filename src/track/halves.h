/* Compares the halves of a frame, to recognise packed stereo that nobody declared. Each @image is a
 * whole frame. */
#pragma once

#include "track/packing.h"

/* The layout if the halves show the same scene, else FC_LAYOUT_MONO; FC_LAYOUT_AUTO if they are
 * too featureless to tell. That is no proof of stereo: a split screen may repeat its backdrop.
 * About 0.3 ms. */
FcLayout fc_halves_guess_layout (const FcImage *image);

/* Whether most of @faces, FcBoxes in buffer pixels, are in @layout's other view too. */
gboolean fc_halves_share_faces (const FcImage *image, FcLayout layout, const GArray *faces);
