#include "cast/describer.h"

#include "base/order.h"
#include "cluster/nodes.h"
#include "vision/pixel-features.h"
#include <stdio.h>

struct FcDescriber {
  FcEmbedder *embedder;
};

FcDescriber *
fc_describer_new (FcEmbedder *embedder)
{
  FcDescriber *describer = g_new0 (FcDescriber, 1);
  describer->embedder = embedder;
  return describer;
}

void
fc_describer_free (FcDescriber *describer)
{
  g_clear_pointer (&describer->embedder, fc_embedder_free);
  g_free (describer);
}

guint
fc_describer_dimensions (const FcDescriber *describer)
{
  return describer->embedder ? fc_embedder_dimensions (describer->embedder) : FC_GRAY_DIMENSIONS;
}

float
fc_describer_threshold (const FcDescriber *describer)
{
  return describer->embedder ? fc_embedder_threshold (describer->embedder) : FC_GRAY_THRESHOLD;
}

const char *
fc_describer_model (const FcDescriber *describer)
{
  return describer->embedder ? fc_embedder_id (describer->embedder) : NULL;
}

static gboolean
describe_sample (FcDescriber *describer, const FcSample *sample, gboolean mirrored, float *vector,
    GError **error)
{
  if (describer->embedder)
    return fc_embedder_run (describer->embedder, sample->aligned, mirrored, vector, error);
  g_autoptr (FcPicture) picture = fc_picture_from_jpeg (sample->aligned, 1, error);
  if (picture)
    fc_gray_feature (picture, vector);
  return picture != NULL;
}

gboolean
fc_describer_run (
    FcDescriber *describer, const FcTrack *track, float *vector, float *evidence, GError **error)
{
  guint dimensions = fc_describer_dimensions (describer);
  g_autofree float *one = g_new (float, dimensions);

  memset (vector, 0, dimensions * sizeof *vector);
  *evidence = 0;
  for (guint i = 0; i < track->samples->len; i++) {
    const FcSample *sample = fc_track_sample (track, i);
    if (!describe_sample (describer, sample, FALSE, one, error))
      return FALSE;
    fc_add_scaled (vector, sample->quality, one, dimensions);
    if (getenv ("T_DUMP")) {
      static FILE *f;
      if (!f)
        f = fopen (getenv ("T_DUMP"), "w");
      float h[] = { track->id, fc_track_face (track, 0)->frame, sample->frame, sample->quality };
      fwrite (h, 4, 4, f);
      fwrite (one, 4, 256, f);
      describe_sample (describer, sample, TRUE, one, error);
      fwrite (one, 4, 256, f);
      fflush (f);
    }
    *evidence += sample->quality;
  }
  fc_normalise (vector, dimensions);
  return TRUE;
}
