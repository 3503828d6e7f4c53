#include "track/cuts.h"

#include "vision/resample.h"

#define THUMBNAIL_BYTES (FC_THUMBNAIL_PIXELS * 3)

/* Added to the contrast, in 8-bit levels, so that noise in a black frame is no cut. */
#define CONTRAST_FLOOR 4

/* A cut is a change of at least MIN_CUT that stands out of its neighbours. Motion and flashes
 * change several frames in a row, and so do not. */
#define MIN_CUT 0.12F
#define CLEAR_CUT 0.5F
#define CUT_OVER_MOTION 2.5F

/* Above compression noise, in 8-bit levels. */
#define STIR_LEVELS 12
#define STIR_VALUES 3

void
fc_thumbnail_fill (FcThumbnail *thumbnail, const FcImage *image)
{
  fc_resample_into (
      image, fc_image_bounds (image), thumbnail->bgr, FC_THUMBNAIL_WIDTH, FC_THUMBNAIL_HEIGHT);
}

float
fc_thumbnail_change (const FcThumbnail *before, const FcThumbnail *after)
{
  /* Contrast is the difference between distant parts of one frame. */
  const int far = THUMBNAIL_BYTES / 4 + FC_THUMBNAIL_WIDTH;
  int change = 0, contrast = 0;

  for (int i = 0; i < THUMBNAIL_BYTES; i++)
    change += abs (before->bgr[i] - after->bgr[i]);
  for (int i = far; i < THUMBNAIL_BYTES; i++)
    contrast +=
        abs (after->bgr[i] - after->bgr[i - far]) + abs (before->bgr[i] - before->bgr[i - far]);
  return ((float) change / THUMBNAIL_BYTES) /
      ((float) contrast / (float) (2 * (THUMBNAIL_BYTES - far)) + CONTRAST_FLOOR);
}

gboolean
fc_thumbnail_stirred (const FcThumbnail *before, const FcThumbnail *after)
{
  int n_changed = 0;
  for (int i = 0; i < THUMBNAIL_BYTES; i++)
    n_changed += abs (before->bgr[i] - after->bgr[i]) > STIR_LEVELS;
  return n_changed >= STIR_VALUES;
}

/* A shot of one frame makes two changes in a row, as a flash does; but after a flash the picture
 * is back. @other is the frame beside the middle one that has the second change. */
static gboolean
is_one_frame_shot (const FcCutFrame *frames, int other)
{
  int later = MAX (other, FC_CUT_CONTEXT_FRAMES);
  return MIN (frames[other].change, frames[FC_CUT_CONTEXT_FRAMES].change) > CLEAR_CUT &&
      fc_thumbnail_change (frames[later - 2].thumbnail, frames[later].thumbnail) > CLEAR_CUT;
}

gboolean
fc_is_cut (const FcCutFrame *frames)
{
  float change = frames[FC_CUT_CONTEXT_FRAMES].change, motion = 0;
  for (int i = 0; i <= 2 * FC_CUT_CONTEXT_FRAMES; i++) {
    int distance = ABS (i - FC_CUT_CONTEXT_FRAMES);
    if (distance > 1 || (distance == 1 && !is_one_frame_shot (frames, i)))
      motion = MAX (motion, frames[i].change);
  }
  return change > MIN_CUT && change > CUT_OVER_MOTION * motion;
}
