/* Paints on a frame in the decoder's own format. gst_video_blend() takes only 8-bit frames, and
 * converts whole rows to change a few pixels of them. */
#pragma once

#include "vision/image.h"
#include "vision/picture.h"

/* An opaque picture, stretched over a rectangle of the buffer. It may reach past the edges. */
typedef struct {
  int x, y, width, height;
  const FcPicture *picture;
} FcDecal;

/* Over every pixel that @box touches. */
FcDecal fc_decal_over (FcBox box, const FcPicture *picture);

/* The B, G, R at @x, @y from the decal's corner. */
static inline const guint8 *
fc_decal_pixel (const FcDecal *decal, int x, int y)
{
  const FcPicture *picture = decal->picture;
  gint64 row = (gint64) y * picture->height / decal->height;
  return picture->pixels + 3 * (row * picture->width + (gint64) x * picture->width / decal->width);
}

/* One pixel of the colour 0xRRGGBB. The caller frees it. */
FcPicture *fc_picture_of_colour (guint32 colour);

/* @image's memory must be writable, and it must view both fields. */
void fc_canvas_paint (const FcImage *image, const FcDecal *decal);
