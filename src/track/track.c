#include "track/track.h"

#include "base/order.h"

static void
sample_clear (gpointer data)
{
  FcSample *sample = data;
  g_clear_pointer (&sample->aligned, g_bytes_unref);
  g_clear_pointer (&sample->portrait, g_bytes_unref);
}

FcTrack *
fc_track_new (guint64 id)
{
  FcTrack *track = g_atomic_rc_box_new0 (FcTrack);
  track->id = id;
  track->faces = fc_array_new (FcFace);
  track->samples = fc_array_new (FcSample);
  track->links = fc_array_new (FcTrackLink);
  g_array_set_clear_func (track->samples, sample_clear);
  return track;
}

FcTrack *
fc_track_ref (FcTrack *track)
{
  return g_atomic_rc_box_acquire (track);
}

static void
track_clear (gpointer data)
{
  FcTrack *track = data;
  g_array_unref (track->faces);
  g_array_unref (track->samples);
  g_array_unref (track->links);
}

void
fc_track_unref (FcTrack *track)
{
  g_atomic_rc_box_release_full (track, track_clear);
}

void
fc_track_add_sample (FcTrack *track, const FcSample *sample)
{
  g_array_append_vals (track->samples, sample, 1);
  g_bytes_ref (sample->aligned);
  if (sample->portrait)
    g_bytes_ref (sample->portrait);
}

FcTrack *
fc_track_copy (const FcTrack *track)
{
  FcTrack *copy = fc_track_new (track->id), empty = *copy;

  *copy = *track;
  copy->faces = g_array_append_vals (empty.faces, track->faces->data, track->faces->len);
  copy->links = g_array_append_vals (empty.links, track->links->data, track->links->len);
  copy->samples = empty.samples;
  for (guint i = 0; i < track->samples->len; i++)
    fc_track_add_sample (copy, fc_track_sample (track, i));
  return copy;
}

FcTrack *
fc_track_scale (const FcTrack *track, int width, int height)
{
  FcTrack *scaled = fc_track_copy (track);
  float across = (float) width / (float) track->width,
        down = (float) height / (float) track->height;

  scaled->width = width;
  scaled->height = height;
  for (guint i = 0; i < scaled->faces->len; i++) {
    FcFace *face = fc_track_face (scaled, i);
    face->disparity_px *= across;
    for (int view = 0; view < FC_N_VIEWS; view++)
      face->boxes[view] = fc_box_scale (face->boxes[view], across, down);
  }
  return scaled;
}

GPtrArray *
fc_track_array_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fc_track_unref);
}

GBytes *
fc_track_portrait (const FcTrack *track)
{
  const FcSample *best = NULL;
  for (guint i = 0; i < track->samples->len; i++) {
    const FcSample *sample = fc_track_sample (track, i);
    if (sample->portrait && (!best || sample->quality > best->quality))
      best = sample;
  }
  return best ? best->portrait : NULL;
}
