#include "vision/image.h"

/* Pixels are made square by stretching, never by shrinking, so that no face gets smaller. */
static FcPoint
stretch (const FcImage *image)
{
  return (FcPoint){ MAX (image->pixel_aspect, 1), MAX (1 / image->pixel_aspect, 1) };
}

static FcBox
transpose (const FcImage *image, FcBox box)
{
  if (image->orientation & FC_ORIENTATION_TRANSPOSE)
    return (FcBox){ box.y, box.x, box.height, box.width };
  return box;
}

static FcBox
mirror (const FcImage *image, FcBox box)
{
  FcBox bounds = fc_image_bounds (image);
  if (image->orientation & FC_ORIENTATION_MIRROR_X)
    box.x = bounds.width - box.x - box.width;
  if (image->orientation & FC_ORIENTATION_MIRROR_Y)
    box.y = bounds.height - box.y - box.height;
  return box;
}

FcBox
fc_image_bounds (const FcImage *image)
{
  FcPoint factor = stretch (image);
  return transpose (
      image, (FcBox){ 0, 0, image->area.width * factor.x, image->area.height * factor.y });
}

FcBox
fc_image_to_buffer (const FcImage *image, FcBox box)
{
  FcPoint factor = stretch (image);
  box = fc_box_scale (transpose (image, mirror (image, box)), 1 / factor.x, 1 / factor.y);
  box.x += image->area.x;
  box.y += image->area.y;
  return box;
}

FcBox
fc_image_to_upright (const FcImage *image, FcBox box)
{
  FcPoint factor = stretch (image);
  box.x -= image->area.x;
  box.y -= image->area.y;
  return mirror (image, transpose (image, fc_box_scale (box, factor.x, factor.y)));
}

FcImage
fc_image_of_bgr (const guint8 *pixels, int width, int height)
{
  FcImage image = {
    .format = { .packing = FC_PACKING_BYTES,
        .bits = 8,
        .colours = FC_COLOURS_RGB,
        .full_range = TRUE },
    .width = width,
    .height = height,
    .area = { 0, 0, (float) width, (float) height },
    .pixel_aspect = 1,
  };
  for (int c = 0; c < 3; c++)
    image.components[c] = (FcComponent){ pixels + 2 - c, width * 3, 3, 0, 0, height };
  return image;
}
