/* The papers' model-free features of a sample. Thread-safe. */
#pragma once

#include "vision/picture.h"

/* CS-VFC's 40 by 50 grey pixels. */
#define FC_GRAY_WIDTH_PX 40
#define FC_GRAY_HEIGHT_PX 50
#define FC_GRAY_DIMENSIONS (FC_GRAY_WIDTH_PX * FC_GRAY_HEIGHT_PX)

/* The double spectral paper's hue and saturation, in 16 bins each, at 24 by 24 pixels. */
#define FC_HUE_SATURATION_SIDE_PX 24
#define FC_HUE_SATURATION_PIXELS ((gsize) FC_HUE_SATURATION_SIDE_PX * FC_HUE_SATURATION_SIDE_PX)

/* Writes FC_GRAY_DIMENSIONS values with mean 0 and length 1, or all 0 for a flat sample. */
void fc_gray_feature (const FcPicture *sample, float *vector);

/* Writes FC_HUE_SATURATION_PIXELS bytes: the hue's bin times 16, plus the saturation's. */
void fc_hue_saturation_feature (const FcPicture *sample, guint8 *symbols);
