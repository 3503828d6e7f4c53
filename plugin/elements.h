/* The plugin's elements, and what they share. */
#pragma once

#include "gst/facecluster/gstfacemeta-private.h"

GST_ELEMENT_REGISTER_DECLARE (facedetect_track);
GST_ELEMENT_REGISTER_DECLARE (stereofacematch);
GST_ELEMENT_REGISTER_DECLARE (faceconstraints);
GST_ELEMENT_REGISTER_DECLARE (faceclustersink);
GST_ELEMENT_REGISTER_DECLARE (facetrackoverlay);

GST_DEBUG_CATEGORY_EXTERN (gst_facecluster_debug);
#define GST_CAT_DEFAULT gst_facecluster_debug

#define GST_FACE_AUTHOR "The gst-facecluster authors"

/* For elements that read only the metas. */
#define GST_FACE_ANY_VIDEO GST_STATIC_CAPS ("video/x-raw(ANY)")

/* Properties are read when the element starts, and hold for the run. */
#define GST_FACE_PARAM_FLAGS (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

/* The sink sends this query upstream, and each element notes in it how it makes the tracks. */
#define GST_FACE_SETTINGS_QUERY "facecluster-settings"

/* The structure to note settings in, or NULL if @query is another. */
GstStructure *gst_face_settings_of_query (GstQuery *query);

/* Posts @error, whose message is for the user, as the element's. Returns GST_FLOW_ERROR. */
GstFlowReturn gst_face_post_error (gpointer element, const GError *error);

/* The record in @buffer. If it has none, posts an error that names the missing element. */
FcRecord *gst_face_require_record (gpointer element, GstBuffer *buffer);

/* Adds @delay to a latency query that upstream has answered. */
void gst_face_add_latency (GstQuery *query, GstClockTime delay);

/* Whether the source that feeds @sinkpad is live. */
gboolean gst_face_upstream_is_live (GstPad *sinkpad);

/* That source's URI, or NULL. The caller frees it. */
char *gst_face_upstream_uri (GstPad *sinkpad);

/* Has upstream crop its frames itself, in an allocation query: boxes are in the buffer's pixels. */
void gst_face_refuse_crop_meta (GstQuery *query);

/* Tells upstream, in an allocation query, that @count more of its buffers are held. */
void gst_face_reserve_buffers (GstQuery *query, guint count);

/* GST_CLOCK_TIME_NONE if @buffer has none in @segment, whatever the segment's format. */
GstClockTime gst_face_running_time (const GstSegment *segment, GstBuffer *buffer);

/* Whether @event still holds after a flush, and so must get through though data does not. */
gboolean gst_face_event_outlives_flush (GstEvent *event);

/* Adds the always-present pad @name from the element's template. */
GstPad *gst_face_add_pad (gpointer element, const char *name);
