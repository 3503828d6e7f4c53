#include "vision/patch.h"

#include "vision/resample.h"

/* The variance that compression alone gives a flat area, in squared 8-bit levels. */
#define NOISE_VARIANCE 1.0

FcPatch
fc_patch_of (const FcImage *image, FcBox region)
{
  FcPatch patch;
  fc_resample_into (image, region, patch.bgr, FC_PATCH_SIDE_PX, FC_PATCH_SIDE_PX);
  return patch;
}

float
fc_correlate (const guint8 *a, const guint8 *b, int n_pixels)
{
  /* 32 bits hold the sums of up to 22,000 pixels. */
  guint32 sum_a[3] = { 0 }, sum_b[3] = { 0 }, sum_aa = 0, sum_bb = 0, sum_ab = 0;

  for (int i = 0; i < n_pixels * 3; i++) {
    sum_aa += a[i] * a[i];
    sum_bb += b[i] * b[i];
    sum_ab += a[i] * b[i];
  }
  for (int i = 0; i < n_pixels; i++) {
    for (int c = 0; c < 3; c++) {
      sum_a[c] += a[i * 3 + c];
      sum_b[c] += b[i * 3 + c];
    }
  }
  double noise = NOISE_VARIANCE * 3 * n_pixels;
  double aa = sum_aa + noise, bb = sum_bb + noise, ab = sum_ab + noise;
  for (int c = 0; c < 3; c++) {
    aa -= (double) sum_a[c] * sum_a[c] / n_pixels;
    bb -= (double) sum_b[c] * sum_b[c] / n_pixels;
    ab -= (double) sum_a[c] * sum_b[c] / n_pixels;
  }
  return (float) (ab / sqrt (aa * bb));
}
