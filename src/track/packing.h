/* Stereo frames that hold both eyes' views. */
#pragma once

#include "track/track.h"
#include "vision/image.h"

typedef enum {
  FC_LAYOUT_AUTO, /* not known: see unpacker.h */
  FC_LAYOUT_MONO,
  FC_LAYOUT_SIDE_BY_SIDE,
  FC_LAYOUT_TOP_BOTTOM,
  FC_LAYOUT_SIDE_BY_SIDE_HALF,
  FC_LAYOUT_TOP_BOTTOM_HALF,
} FcLayout;

/* Narrows @image to one view. A half layout's view is stretched back to the frame's shape. */
void fc_packing_select (FcImage *image, FcLayout layout, FcView view);

/* @layout, or its half form if one view of @image is too narrow or too flat for any film. */
FcLayout fc_packing_by_shape (const FcImage *image, FcLayout layout);
