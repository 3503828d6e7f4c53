#include "cast/blur.h"

#include "cluster/matrix.h"
#include "vision/align.h"
#include "vision/resample.h"

#define N_PICTURES 8
/* Blotches of about an eye's distance come closest to real unrecognisable faces. */
#define BLOTCHES_ACROSS 6
#define JPEG_QUALITY 90

static GBytes *
paint_blotches (GRand *chance)
{
  static const double skin_bgr[] = { 90, 110, 150 };
  guint8 blotches[BLOTCHES_ACROSS * BLOTCHES_ACROSS][3];

  for (gsize i = 0; i < G_N_ELEMENTS (blotches); i++) {
    double light = g_rand_double_range (chance, 0.2, 1.5);
    for (int channel = 0; channel < 3; channel++)
      blotches[i][channel] = (guint8) (light * skin_bgr[channel]);
  }
  FcImage image = fc_image_of_bgr (blotches[0], BLOTCHES_ACROSS, BLOTCHES_ACROSS);
  g_autoptr (FcPicture) picture =
      fc_resample (&image, image.area, FC_SAMPLE_SIDE_PX, FC_SAMPLE_SIDE_PX);
  return fc_picture_to_jpeg (picture, JPEG_QUALITY);
}

float *
fc_blur_vector (FcEmbedder *embedder, GError **error)
{
  guint dimensions = fc_embedder_dimensions (embedder);
  g_autoptr (GRand) chance = g_rand_new_with_seed (0);
  g_autofree float *sum = g_new0 (float, dimensions);
  g_autofree float *one = g_new (float, dimensions);

  for (int i = 0; i < N_PICTURES; i++) {
    g_autoptr (GBytes) sample = paint_blotches (chance);
    if (!fc_embedder_run (embedder, sample, FALSE, one, error))
      return NULL;
    fc_normalise (one, dimensions);
    fc_add_scaled (sum, 1, one, dimensions);
  }
  fc_normalise (sum, dimensions);
  return g_steal_pointer (&sum);
}
