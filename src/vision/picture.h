/* A small 8-bit BGR picture that we own: a detector's input, a sample, a portrait. */
#pragma once

#include "base/box.h"

typedef struct {
  int width, height;
  guint8 pixels[]; /* B, G, R for each pixel in reading order; rows are not padded */
} FcPicture;

/* The pixels are not initialised. */
FcPicture *fc_picture_new (int width, int height);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcPicture, g_free)

static inline gsize
fc_picture_bytes (const FcPicture *picture)
{
  return (gsize) picture->width * picture->height * 3;
}

/* BT.601 luma, 0 to 255. */
static inline float
fc_bgr_to_gray (const guint8 *bgr)
{
  return 0.114F * (float) bgr[0] + 0.587F * (float) bgr[1] + 0.299F * (float) bgr[2];
}

/* @quality: 1 to 100. */
GBytes *fc_picture_to_jpeg (const FcPicture *picture, int quality);

/* Decodes one of our own JPEGs, at 1 / @shrink (1, 2, 4 or 8) of its size. */
FcPicture *fc_picture_from_jpeg (GBytes *jpeg, int shrink, GError **error);
