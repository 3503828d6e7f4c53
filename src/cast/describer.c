#include "cast/describer.h"

#include "base/order.h"
#include "cluster/nodes.h"
#include "vision/pixel-features.h"

/* A track is not embedded further once it is this many thresholds like one seen lately. */
#define SURE_THRESHOLDS 2.0F
#define REMEMBERED_TRACKS 256

/* Until then it gets more runs the longer it lasts, since more hangs on it. */
#define MIN_RUNS 2
#define RUNS_PER_SECOND 1
#define MAX_RUNS 6

struct FcDescriber {
  FcEmbedder *embedder;
  FcMatrix *recent; /* a ring of vectors */
  guint n_described;
};

FcDescriber *
fc_describer_new (FcEmbedder *embedder)
{
  FcDescriber *describer = g_new0 (FcDescriber, 1);
  describer->embedder = embedder;
  describer->recent = fc_matrix_new (REMEMBERED_TRACKS, fc_describer_dimensions (describer));
  return describer;
}

void
fc_describer_free (FcDescriber *describer)
{
  g_clear_pointer (&describer->embedder, fc_embedder_free);
  g_free (describer->recent);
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

/* The best sample first; after it, good ones far in time from those used. */
static guint
next_sample (const FcTrack *track, const gboolean *is_used)
{
  float best = -1;
  guint chosen = 0;

  for (guint i = 0; i < track->samples->len; i++) {
    const FcSample *sample = fc_track_sample (track, i);
    float gap = G_MAXINT;
    for (guint j = 0; j < track->samples->len; j++)
      if (is_used[j])
        gap = MIN (gap, (float) ABS (sample->frame - fc_track_sample (track, j)->frame));
    float worth = sample->quality * sqrtf (gap + 1);
    if (!is_used[i] && worth > best) {
      best = worth;
      chosen = i;
    }
  }
  return chosen;
}

static guint
max_runs (const FcDescriber *describer, const FcTrack *track)
{
  /* Pixels cost next to nothing, and a track read back from the store has no length. */
  if (!describer->embedder || track->faces->len == 0)
    return track->samples->len;
  double seconds = fc_seconds (track->end - fc_track_face (track, 0)->time);
  return MIN ((guint) CLAMP (MIN_RUNS + RUNS_PER_SECOND * seconds, MIN_RUNS, MAX_RUNS),
      track->samples->len);
}

static gboolean
is_sure (const FcDescriber *describer, const float *sum)
{
  const FcMatrix *recent = describer->recent;
  float bar = SURE_THRESHOLDS * fc_describer_threshold (describer) *
      sqrtf (fc_dot (sum, sum, recent->columns));

  for (guint i = 0; describer->embedder && i < MIN (describer->n_described, recent->rows); i++)
    if (fc_dot (fc_matrix_row (recent, i), sum, recent->columns) > bar)
      return TRUE;
  return FALSE;
}

gboolean
fc_describer_run (FcDescriber *describer, const FcTrack *track, float *vector, GError **error)
{
  guint dimensions = fc_describer_dimensions (describer), n_runs = max_runs (describer, track);
  g_autofree float *one = g_new (float, dimensions);
  g_autofree gboolean *is_used = g_new0 (gboolean, track->samples->len + 1);

  memset (vector, 0, dimensions * sizeof *vector);

  for (guint run = 0; run < n_runs && (run == 0 || !is_sure (describer, vector)); run++) {
    guint index = next_sample (track, is_used);
    const FcSample *sample = fc_track_sample (track, index);
    /* Every other one is mirrored, which tells more than a like frame as it is. */
    if (!describe_sample (describer, sample, run % 2 == 1, one, error))
      return FALSE;
    is_used[index] = TRUE;
    /* The length tells of blur and shadow, which the detector's quality does not. */
    float length = fc_normalise (one, dimensions);
    fc_add_scaled (vector, sample->quality * length * length, one, dimensions);
  }
  fc_normalise (vector, dimensions);
  memcpy (fc_matrix_row (describer->recent, describer->n_described++ % REMEMBERED_TRACKS), vector,
      dimensions * sizeof *vector);
  return TRUE;
}
