#include "vision/pixel-features.h"

#include "vision/resample.h"

#define BINS 16

/* Forehead to chin, as shares of a sample's side. */
static const FcBox face_in_sample = { 0.15F, 0.1F, 0.7F, 0.875F };

static FcPicture *
crop_face (const FcPicture *sample, int width, int height)
{
  FcImage image = fc_image_of_bgr (sample->pixels, sample->width, sample->height);
  return fc_resample (
      &image, fc_box_scale (face_in_sample, image.area.width, image.area.height), width, height);
}

void
fc_gray_feature (const FcPicture *sample, float *vector)
{
  g_autoptr (FcPicture) face = crop_face (sample, FC_GRAY_WIDTH_PX, FC_GRAY_HEIGHT_PX);
  const int count = FC_GRAY_DIMENSIONS;
  double mean = 0, squared_length = 0;

  for (int i = 0; i < count; i++) {
    vector[i] = fc_bgr_to_gray (face->pixels + (gsize) i * 3);
    mean += (double) vector[i] / count;
  }
  for (int i = 0; i < count; i++)
    squared_length += (vector[i] - mean) * (vector[i] - mean);
  for (int i = 0; i < count; i++)
    vector[i] = squared_length > 1 ? (float) ((vector[i] - mean) / sqrt (squared_length)) : 0;
}

static guint8
hue_saturation_symbol (const guint8 *bgr)
{
  int blue = bgr[0], green = bgr[1], red = bgr[2];
  int high = MAX (red, MAX (green, blue)), spread = high - MIN (red, MIN (green, blue));
  if (spread == 0)
    return 0;

  /* The hue, in sixths of the circle times the spread. */
  int hue = high == red ? green - blue
      : high == green   ? 2 * spread + blue - red
                        : 4 * spread + red - green;
  int hue_bin = (hue + 6 * spread) * BINS / (6 * spread) % BINS;
  return (guint8) (hue_bin * BINS + MIN (spread * BINS / high, BINS - 1));
}

void
fc_hue_saturation_feature (const FcPicture *sample, guint8 *symbols)
{
  g_autoptr (FcPicture) face =
      crop_face (sample, FC_HUE_SATURATION_SIDE_PX, FC_HUE_SATURATION_SIDE_PX);
  for (gsize i = 0; i < FC_HUE_SATURATION_PIXELS; i++)
    symbols[i] = hue_saturation_symbol (face->pixels + (gsize) i * 3);
}
