#include "gstfacemeta-private.h"

GType
gst_face_tracks_meta_api_get_type (void)
{
  static const gchar *no_tags[] = { NULL };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstFaceTracksMetaAPI", no_tags));
  return type;
}

static gboolean
tracks_init (GstMeta *meta, gpointer record, GstBuffer *buffer)
{
  *(GstFaceTracksMeta *) meta =
      (GstFaceTracksMeta){ *meta, ((FcRecord *) record)->frame, fc_record_ref (record) };
  return TRUE;
}

static void
tracks_free (GstMeta *meta, GstBuffer *buffer)
{
  fc_record_unref (((GstFaceTracksMeta *) meta)->record);
}

/* Nothing in it depends on what the picture has become, so every transform is a copy. */
static gboolean
tracks_transform (GstBuffer *target, GstMeta *source, GstBuffer *buffer, GQuark type, gpointer data)
{
  gst_face_private_set_record (target, ((GstFaceTracksMeta *) source)->record);
  return TRUE;
}

void
gst_face_private_set_record (GstBuffer *buffer, FcRecord *record)
{
  static const GstMetaInfo *info;
  GstFaceTracksMeta *old = gst_buffer_get_face_tracks_meta (buffer);

  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
        gst_meta_register (GST_FACE_TRACKS_META_API_TYPE, "GstFaceTracksMeta",
            sizeof (GstFaceTracksMeta), tracks_init, tracks_free, tracks_transform));
  gst_buffer_add_meta (buffer, info, record);
  if (old)
    gst_buffer_remove_meta (buffer, &old->meta);
}

/**
 * gst_buffer_get_face_tracks_meta:
 * @buffer: a frame
 *
 * Returns: (transfer none) (nullable): its tracks, or %NULL if nobody looked for faces in it
 */
GstFaceTracksMeta *
gst_buffer_get_face_tracks_meta (GstBuffer *buffer)
{
  return (GstFaceTracksMeta *) gst_buffer_get_meta (buffer, GST_FACE_TRACKS_META_API_TYPE);
}

/**
 * gst_face_tracks_meta_get_n_tracks:
 * @meta: a #GstFaceTracksMeta
 *
 * Returns: how many tracks are complete at this frame
 */
guint
gst_face_tracks_meta_get_n_tracks (const GstFaceTracksMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return ((const FcRecord *) meta->record)->ended->len;
}

/**
 * gst_face_tracks_meta_get_track:
 * @meta: a #GstFaceTracksMeta
 * @index: below gst_face_tracks_meta_get_n_tracks()
 *
 * Returns: (transfer none): the track
 */
GstFaceTrack *
gst_face_tracks_meta_get_track (const GstFaceTracksMeta *meta, guint index)
{
  g_return_val_if_fail (index < gst_face_tracks_meta_get_n_tracks (meta), NULL);
  return ((const FcRecord *) meta->record)->ended->pdata[index];
}
