#include "lookup.h"

#include "base/error.h"
#include "cast/evidence.h"
#include "gst/facecluster/gstfacemeta-private.h"
#include "reading.h"

/* Over the embedder's threshold: a photo is tried against everyone, so chance has many tries. */
#define BAR_FACTOR 1.1F

FcLookup *
fc_lookup_new (FcStore *store, const FcCast *cast, GError **error)
{
  FcEmbedder *embedder;
  if (!fc_settings_make_embedder (&cast->settings, &embedder, error))
    return NULL;

  g_autoptr (FcLookup) lookup = g_new0 (FcLookup, 1);
  lookup->cast = cast;
  lookup->describer = fc_describer_new (embedder);
  if (!(lookup->vectors =
              fc_evidence_load_vectors (store, cast->catalogue, lookup->describer, error)))
    return NULL;
  lookup->gallery =
      fc_gallery_new (cast, lookup->vectors, fc_describer_threshold (lookup->describer));
  return g_steal_pointer (&lookup);
}

void
fc_lookup_free (FcLookup *lookup)
{
  g_clear_pointer (&lookup->gallery, fc_gallery_free);
  fc_describer_free (lookup->describer);
  g_free (lookup->vectors);
  g_free (lookup);
}

float
fc_lookup_bar (const FcLookup *lookup)
{
  return BAR_FACTOR * fc_describer_threshold (lookup->describer);
}

static float
face_area (const FcTrack *track)
{
  return fc_box_area (fc_face_box (fc_track_face (track, track->faces->len / 2)));
}

static void
keep_largest (GstElement *sink, GstBuffer *buffer, GstPad *pad, FcTrack **largest)
{
  const GPtrArray *ended = gst_buffer_get_face_record (buffer)->ended;
  for (guint i = 0; i < ended->len; i++) {
    if (!*largest || face_area (ended->pdata[i]) > face_area (*largest)) {
      g_clear_pointer (largest, fc_track_unref);
      *largest = fc_track_ref (ended->pdata[i]);
    }
  }
}

float *
fc_lookup_describe (FcLookup *lookup, const FcInput *photo, GError **error)
{
  const FcCatalogue *catalogue = lookup->cast->catalogue;
  g_autoptr (FcTrack) face = NULL;
  g_autofree float *vector = g_new (float, lookup->vectors->columns);

  fc_command_start_gstreamer ();
  /* With the cast's own detector, so that the face is aligned as its tracks were. */
  FcReading reading = { .input = photo,
    .tail = gst_element_factory_make ("fakesink", NULL),
    .detector = catalogue->sources->len > 0 ? fc_catalogue_source (catalogue, 0)->detector : NULL };
  g_object_set (reading.tail, "signal-handoffs", TRUE, NULL);
  g_signal_connect (reading.tail, "handoff", G_CALLBACK (keep_largest), &face);
  if (!fc_reading_run (&reading, error))
    return NULL;
  if (!face)
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "%s: There is no face in it", photo->label);
  return face && fc_describer_run (lookup->describer, face, vector, error)
      ? g_steal_pointer (&vector)
      : NULL;
}
