/* Crops, scales, turns and converts in one pass over the rows that are needed. This is the only
 * code that reads a frame's pixels. */
#pragma once

#include "vision/image.h"
#include "vision/picture.h"

/* Fills @pixels (tight BGR, @width by @height) with the upright @region of @image. What lies
 * outside the view is black. Reads at most FC_MAX_TAPS rows for each row written. Thread-safe. */
void fc_resample_into (const FcImage *image, FcBox region, guint8 *pixels, int width, int height);

/* The same, into a new picture. */
FcPicture *fc_resample (const FcImage *image, FcBox region, int width, int height);
