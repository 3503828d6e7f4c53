/* Tiny pictures of faces and frames, to tell cheaply whether two things look alike. */
#pragma once

#include "vision/image.h"

#define FC_PATCH_SIDE_PX 12

typedef struct {
  guint8 bgr[FC_PATCH_SIDE_PX * FC_PATCH_SIDE_PX * 3];
} FcPatch;

FcPatch fc_patch_of (const FcImage *image, FcBox region);

/* Correlation, from -1 to 1, of two runs of @n_pixels BGR pixels. Each channel's own level is
 * taken off, so it is blind to exposure and to a colour cast. Two flat runs are alike. */
float fc_correlate (const guint8 *a, const guint8 *b, int n_pixels);

static inline float
fc_patch_likeness (const FcPatch *a, const FcPatch *b)
{
  return fc_correlate (a->bgr, b->bgr, FC_PATCH_SIDE_PX * FC_PATCH_SIDE_PX);
}
