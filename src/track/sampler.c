#include "track/sampler.h"

#include "vision/align.h"

#define SAMPLE_JPEG_QUALITY 90
#define PORTRAIT_JPEG_QUALITY 82

/* A crop is replaced only by one that is this much better: cropping is not free. */
#define WORTH_REPLACING 1.1F

static GBytes *
to_jpeg (FcPicture *picture, int quality)
{
  GBytes *jpeg = fc_picture_to_jpeg (picture, quality);
  g_free (picture);
  return jpeg;
}

/* Of @track's samples and the @offered one, which comes last: the worse of the closest two. */
static guint
least_useful (const FcTrack *track, const FcSample *offered)
{
  guint count = track->samples->len, closest = 0;
  gint64 least_gap = G_MAXINT64;

  for (guint i = 0; i < count; i++) {
    gint64 next = i + 1 < count ? fc_track_sample (track, i + 1)->frame : offered->frame;
    gint64 gap = next - fc_track_sample (track, i)->frame;
    if (gap <= least_gap) {
      least_gap = gap;
      closest = i;
    }
  }
  float later = closest + 1 < count ? fc_track_sample (track, closest + 1)->quality
                                    : offered->quality / WORTH_REPLACING;
  return fc_track_sample (track, closest)->quality < later ? closest : closest + 1;
}

static gboolean
needs_portrait (const FcTrack *track, float quality)
{
  for (guint i = 0; i < track->samples->len; i++) {
    const FcSample *sample = fc_track_sample (track, i);
    if (sample->portrait && sample->quality * WORTH_REPLACING > quality)
      return FALSE;
  }
  return TRUE;
}

void
fc_sampler_offer (FcTrack *track, guint max_samples, const FcImage *image, const FcDetection *face)
{
  FcSample sample = { .frame = fc_track_last_face (track)->frame,
    .quality = fc_face_quality (image, face) };

  if (track->samples->len >= max_samples) {
    guint dropped = least_useful (track, &sample);
    if (dropped == track->samples->len)
      return;
    /* A dropped sample gave way to a better neighbour, which takes over its portrait. */
    FcSample *old = fc_track_sample (track, dropped);
    if (dropped + 1 < track->samples->len || dropped > 0) {
      FcSample *heir = dropped + 1 < track->samples->len ? old + 1 : old - 1;
      if (dropped > 0 && old[-1].quality > heir->quality)
        heir = old - 1;
      if (!heir->portrait)
        heir->portrait = g_steal_pointer (&old->portrait);
    }
    g_array_remove_index (track->samples, dropped);
  }
  sample.aligned = to_jpeg (fc_align_sample (image, face), SAMPLE_JPEG_QUALITY);
  if (needs_portrait (track, sample.quality))
    sample.portrait = to_jpeg (fc_crop_portrait (image, face->box), PORTRAIT_JPEG_QUALITY);
  g_array_append_val (track->samples, sample);
}
