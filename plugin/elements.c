#include "elements.h"

#include "base/error.h"

#include <gst/video/video.h>

GstStructure *
gst_face_settings_of_query (GstQuery *query)
{
  const GstStructure *structure = gst_query_get_structure (query);
  gboolean is_ours = GST_QUERY_TYPE (query) == GST_QUERY_CUSTOM && structure &&
      gst_structure_has_name (structure, GST_FACE_SETTINGS_QUERY);
  return is_ours ? gst_query_writable_structure (query) : NULL;
}

GstFlowReturn
gst_face_post_error (gpointer element, const GError *error)
{
  static const GstResourceError codes[] = {
    [FC_ERROR_MODEL] = GST_RESOURCE_ERROR_NOT_FOUND,
    [FC_ERROR_STORE] = GST_RESOURCE_ERROR_WRITE,
    [FC_ERROR_BUSY] = GST_RESOURCE_ERROR_BUSY,
    [FC_ERROR_INPUT] = GST_RESOURCE_ERROR_SETTINGS,
    [FC_ERROR_LIMIT] = GST_RESOURCE_ERROR_SETTINGS,
    [FC_ERROR_NUMERIC] = GST_RESOURCE_ERROR_FAILED,
  };
  gst_element_message_full (element, GST_MESSAGE_ERROR, GST_RESOURCE_ERROR,
      (gint) (error->domain == FC_ERROR ? codes[error->code] : GST_RESOURCE_ERROR_FAILED),
      g_strdup (error->message), NULL, __FILE__, GST_FUNCTION, __LINE__);
  return GST_FLOW_ERROR;
}

FcRecord *
gst_face_require_record (gpointer element, GstBuffer *buffer)
{
  FcRecord *record = gst_buffer_get_face_record (buffer);
  if (!record)
    GST_ELEMENT_ERROR (element, STREAM, FORMAT,
        ("The frames carry no face metas. Put facedetect-track upstream, after any element that "
         "drops metas, such as deinterlace or compositor"),
        (NULL));
  return record;
}

void
gst_face_add_latency (GstQuery *query, GstClockTime delay)
{
  GstClockTime least, most;
  gboolean is_live;

  gst_query_parse_latency (query, &is_live, &least, &most);
  gst_query_set_latency (
      query, is_live, least + delay, GST_CLOCK_TIME_IS_VALID (most) ? most + delay : most);
}

gboolean
gst_face_upstream_is_live (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);
  return is_live;
}

char *
gst_face_upstream_uri (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  char *uri = NULL;
  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_uri (query, &uri);
  return uri;
}

void
gst_face_refuse_crop_meta (GstQuery *query)
{
  for (guint crop; gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, &crop);)
    gst_query_remove_nth_allocation_meta (query, crop);
}

void
gst_face_reserve_buffers (GstQuery *query, guint count)
{
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  if (gst_query_get_n_allocation_pools (query) == 0 && caps &&
      gst_video_info_from_caps (&info, caps))
    gst_query_add_allocation_pool (query, NULL, info.size, 0, 0);
  for (guint i = 0; i < gst_query_get_n_allocation_pools (query); i++) {
    g_autoptr (GstBufferPool) pool = NULL;
    guint size, least, most;
    gst_query_parse_nth_allocation_pool (query, i, &pool, &size, &least, &most);
    gboolean is_too_small = most > 0 && most < least + count;
    gst_query_set_nth_allocation_pool (
        query, i, is_too_small ? NULL : pool, size, least + count, is_too_small ? 0 : most);
  }
}

GstClockTime
gst_face_running_time (const GstSegment *segment, GstBuffer *buffer)
{
  return segment->format == GST_FORMAT_TIME
      ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;
}

gboolean
gst_face_event_outlives_flush (GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE (event);
  return GST_EVENT_IS_STICKY (event) && type != GST_EVENT_SEGMENT && type != GST_EVENT_EOS &&
      type != GST_EVENT_STREAM_GROUP_DONE;
}

GstPad *
gst_face_add_pad (gpointer element, const char *name)
{
  GstPad *pad = gst_pad_new_from_template (gst_element_get_pad_template (element, name), name);
  gst_element_add_pad (element, pad);
  return pad;
}
