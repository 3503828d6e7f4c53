/* The metas that facedetect-track puts on each frame, with or without faces: a buffer that has
 * none has not been looked at. All that they hold is read-only, and may be read from any thread. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define GST_FACE_API __attribute__ ((visibility ("default")))

/**
 * GstFaceBox:
 * @track: the face's track, from 1
 * @x: the left edge, in the buffer's pixels
 * @y: the top edge
 * @width: the width
 * @height: the height
 * @score: the detector's confidence, from 0 to 1
 * @disparity: x in the left view minus x in the right, in pixels; NaN for mono
 *
 * One face in one frame.
 */
typedef struct {
  guint64 track;
  gfloat x, y, width, height;
  gfloat score;
  gfloat disparity;
} GstFaceBox;

/**
 * GstFaceBoxesMeta:
 * @meta: the parent
 * @width: the width of the picture that the boxes refer to
 * @height: its height
 * @n_boxes: the number of faces
 * @boxes: (array length=n_boxes): the faces
 *
 * Where the faces are. It is tagged with size and orientation, so videoscale scales it, and
 * videocrop and videoflip drop it.
 */
typedef struct {
  GstMeta meta;
  guint width, height;
  guint n_boxes;
  GstFaceBox *boxes;
} GstFaceBoxesMeta;

/**
 * GstFaceTracksMeta:
 * @meta: the parent
 * @frame: the number of frames decoded before this one
 *
 * The tracks that are complete at this frame, with their samples and links. It has no tags, so
 * every element that copies metas keeps it.
 */
typedef struct {
  GstMeta meta;
  guint64 frame;
  /*< private >*/
  gpointer record;
} GstFaceTracksMeta;

/**
 * GstFaceTrack:
 *
 * One person's faces in a row, inside one shot. A track of over ten seconds comes in several
 * pieces with the same id.
 */
typedef struct _GstFaceTrack GstFaceTrack;

#define GST_FACE_BOXES_META_API_TYPE (gst_face_boxes_meta_api_get_type ())
#define GST_FACE_TRACKS_META_API_TYPE (gst_face_tracks_meta_api_get_type ())
#define GST_TYPE_FACE_TRACK (gst_face_track_get_type ())

GST_FACE_API GType gst_face_boxes_meta_api_get_type (void);
GST_FACE_API GType gst_face_tracks_meta_api_get_type (void);
GST_FACE_API GType gst_face_track_get_type (void);

GST_FACE_API GstFaceBoxesMeta *gst_buffer_get_face_boxes_meta (GstBuffer *buffer);
GST_FACE_API GstFaceTracksMeta *gst_buffer_get_face_tracks_meta (GstBuffer *buffer);

GST_FACE_API const GstFaceBox *gst_face_boxes_meta_get_box (
    const GstFaceBoxesMeta *meta, guint index);

GST_FACE_API guint gst_face_tracks_meta_get_n_tracks (const GstFaceTracksMeta *meta);
GST_FACE_API GstFaceTrack *gst_face_tracks_meta_get_track (
    const GstFaceTracksMeta *meta, guint index);

GST_FACE_API GstFaceTrack *gst_face_track_ref (GstFaceTrack *track);
GST_FACE_API void gst_face_track_unref (GstFaceTrack *track);
GST_FACE_API guint64 gst_face_track_get_id (const GstFaceTrack *track);
GST_FACE_API GstClockTime gst_face_track_get_start (const GstFaceTrack *track);
GST_FACE_API GstClockTime gst_face_track_get_end (const GstFaceTrack *track);
GST_FACE_API guint gst_face_track_get_n_faces (const GstFaceTrack *track);
GST_FACE_API guint gst_face_track_get_n_samples (const GstFaceTrack *track);
GST_FACE_API GBytes *gst_face_track_get_sample (const GstFaceTrack *track, guint index);

G_END_DECLS
