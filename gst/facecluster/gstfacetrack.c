/* A GstFaceTrack is an FcTrack. */
#include "gstfacemeta-private.h"

G_DEFINE_BOXED_TYPE (GstFaceTrack, gst_face_track, gst_face_track_ref, gst_face_track_unref)

static const FcTrack *
inner (const GstFaceTrack *track)
{
  return (const FcTrack *) track;
}

/**
 * gst_face_track_ref:
 * @track: a #GstFaceTrack
 *
 * Returns: (transfer full): @track, which now outlasts its buffer
 */
GstFaceTrack *
gst_face_track_ref (GstFaceTrack *track)
{
  return (GstFaceTrack *) fc_track_ref ((FcTrack *) track);
}

/**
 * gst_face_track_unref:
 * @track: (transfer full): a #GstFaceTrack
 */
void
gst_face_track_unref (GstFaceTrack *track)
{
  fc_track_unref ((FcTrack *) track);
}

/**
 * gst_face_track_get_id:
 * @track: a #GstFaceTrack
 *
 * Returns: the id that its #GstFaceBox have
 */
guint64
gst_face_track_get_id (const GstFaceTrack *track)
{
  return inner (track)->id;
}

/**
 * gst_face_track_get_start:
 * @track: a #GstFaceTrack
 *
 * Returns: the stream time of its first frame
 */
GstClockTime
gst_face_track_get_start (const GstFaceTrack *track)
{
  return fc_track_face (inner (track), 0)->time;
}

/**
 * gst_face_track_get_end:
 * @track: a #GstFaceTrack
 *
 * Returns: the stream time at which its last frame ends
 */
GstClockTime
gst_face_track_get_end (const GstFaceTrack *track)
{
  return inner (track)->end;
}

/**
 * gst_face_track_get_n_faces:
 * @track: a #GstFaceTrack
 *
 * Returns: its length in frames
 */
guint
gst_face_track_get_n_faces (const GstFaceTrack *track)
{
  return inner (track)->faces->len;
}

/**
 * gst_face_track_get_n_samples:
 * @track: a #GstFaceTrack
 *
 * Returns: how many crops it carries; at least 1
 */
guint
gst_face_track_get_n_samples (const GstFaceTrack *track)
{
  return inner (track)->samples->len;
}

/**
 * gst_face_track_get_sample:
 * @track: a #GstFaceTrack
 * @index: below gst_face_track_get_n_samples()
 *
 * Returns: (transfer none): the aligned face, as a JPEG of 160 by 160 pixels
 */
GBytes *
gst_face_track_get_sample (const GstFaceTrack *track, guint index)
{
  g_return_val_if_fail (index < gst_face_track_get_n_samples (track), NULL);
  return fc_track_sample (inner (track), index)->aligned;
}
