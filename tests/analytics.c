/* The analytics export, which is built only with GStreamer 1.24 or later. */
#include <gst/analytics/analytics.h>
#include <gst/facecluster/gstfacemeta.h>

#define FRAMES 10
#define FACES \
  "filesrc location=/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg ! jpegdec" \
  " ! imagefreeze num-buffers=" G_STRINGIFY (FRAMES) " ! facedetect-track detector=haar"
#define SINK " ! fakesink name=sink signal-handoffs=true"

typedef struct {
  const char *pipeline;
  int nose_x, nose_y;
} Case;

static const Case *current;
static guint frames_seen;

static void
check_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused)
{
  const GstFaceBoxesMeta *faces = gst_buffer_get_face_boxes_meta (buffer);
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd detection;
  GstAnalyticsTrackingMtd tracking;
  GstClockTime first, last;
  gboolean is_lost;
  guint64 track;
  int x, y, width, height;

  g_assert_nonnull (faces);
  g_assert_nonnull (relations);
  g_assert_cmpuint (faces->n_boxes, ==, 1);
  g_assert_cmpuint (gst_analytics_relation_get_length (relations), ==, 2);
  g_assert_true (gst_analytics_relation_meta_get_od_mtd (relations, 0, &detection));
  g_assert_cmpstr (g_quark_to_string (gst_analytics_od_mtd_get_obj_type (&detection)), ==, "face");
  gst_analytics_od_mtd_get_location (&detection, &x, &y, &width, &height, NULL);
  g_assert_cmpint (ABS (x + width / 2 - current->nose_x), <, width / 5);
  g_assert_cmpint (ABS (y + height / 2 - current->nose_y), <, height / 5);
  g_assert_cmpfloat_with_epsilon (faces->boxes[0].x, x, 2);

  g_assert_true (gst_analytics_relation_meta_get_direct_related (relations, detection.id,
      GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type (), NULL,
      &tracking));
  gst_analytics_tracking_mtd_get_info (&tracking, &track, &first, &last, &is_lost);
  g_assert_cmpuint (track, ==, faces->boxes[0].track);
  g_assert_cmpuint (first, ==, 0);
  g_assert_cmpuint (last, ==, GST_BUFFER_PTS (buffer));
  g_assert_false (is_lost);
  frames_seen++;
}

static void
test_each_face_is_a_tracked_detection (gconstpointer data)
{
  current = data;
  frames_seen = 0;
  g_autoptr (GstElement) pipeline = gst_parse_launch (current->pipeline, NULL);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  g_signal_connect (sink, "handoff", G_CALLBACK (check_frame), NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR));
  gst_element_set_state (pipeline, GST_STATE_NULL);
  g_assert_cmpuint (frames_seen, ==, FRAMES);
}

int
main (int argc, char **argv)
{
  static const Case plain = { FACES SINK, 263, 228 };
  static const Case halved = { FACES " ! videoscale ! video/x-raw,width=256,height=300" SINK, 131,
    114 };
  static const Case stereo = { FACES " ! m.left " FACES " ! m.right stereofacematch name=m" SINK,
    263, 228 };

  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  g_test_add_data_func ("/analytics/plain", &plain, test_each_face_is_a_tracked_detection);
  g_test_add_data_func ("/analytics/halved", &halved, test_each_face_is_a_tracked_detection);
  g_test_add_data_func ("/analytics/stereo", &stereo, test_each_face_is_a_tracked_detection);
  return g_test_run ();
}
