/* Finds shot cuts, and change within a shot, from a thumbnail of each frame. */
#pragma once

#include "vision/image.h"

#define FC_THUMBNAIL_WIDTH 48
#define FC_THUMBNAIL_HEIGHT 32
#define FC_THUMBNAIL_PIXELS (FC_THUMBNAIL_WIDTH * FC_THUMBNAIL_HEIGHT)

/* A cut is judged against this many frames on each side. */
#define FC_CUT_CONTEXT_FRAMES 2

typedef struct {
  guint8 bgr[FC_THUMBNAIL_PIXELS * 3];
} FcThumbnail;

void fc_thumbnail_fill (FcThumbnail *thumbnail, const FcImage *image);

/* How much the picture changed, as a share of its contrast: about 1 between unrelated frames. */
float fc_thumbnail_change (const FcThumbnail *before, const FcThumbnail *after);

/* Whether anything as large as a small face changed. */
gboolean fc_thumbnail_stirred (const FcThumbnail *before, const FcThumbnail *after);

/* A frame with the change into it; the change is 0 where there is no frame before it. */
typedef struct {
  const FcThumbnail *thumbnail;
  float change;
} FcCutFrame;

/* Whether a shot begins at the middle one of 2 * FC_CUT_CONTEXT_FRAMES + 1 @frames in a row. Those
 * that do not exist have no change. */
gboolean fc_is_cut (const FcCutFrame *frames);
