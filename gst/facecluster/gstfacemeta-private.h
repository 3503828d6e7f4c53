/* For the plugin alone: not installed, and free to change. */
#pragma once

#include "gstfacemeta.h"
#include "track/record.h"

/* Gives the writable @buffer a tracks meta for @record, in place of any that it has. */
GST_FACE_API void gst_face_private_set_record (GstBuffer *buffer, FcRecord *record);

/* The same for the boxes meta, for a picture of @width by @height. */
GST_FACE_API void gst_face_private_set_boxes (
    GstBuffer *buffer, const FcRecord *record, guint width, guint height);

/* NULL if the buffer has no tracks meta. The buffer owns it. */
static inline FcRecord *
gst_buffer_get_face_record (GstBuffer *buffer)
{
  GstFaceTracksMeta *meta = gst_buffer_get_face_tracks_meta (buffer);
  return meta ? meta->record : NULL;
}
