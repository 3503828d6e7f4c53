/* Prints each face of a video as it passes, and then the number of people.
 *   cc list-faces.c -o list-faces $(pkg-config --cflags --libs gstreamer-facecluster-1.0)
 *   ./list-faces film.mp4 */
#include <gst/facecluster/gstfacemeta.h>

/* Runs in the streaming thread. */
static GstPadProbeReturn
print_faces (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  const GstFaceBoxesMeta *faces = gst_buffer_get_face_boxes_meta (buffer);
  const GstFaceTracksMeta *tracks = gst_buffer_get_face_tracks_meta (buffer);

  for (guint i = 0; i < faces->n_boxes; i++) {
    const GstFaceBox *box = &faces->boxes[i];
    g_print ("frame %" G_GUINT64_FORMAT ": track %" G_GUINT64_FORMAT " at %.0f,%.0f\n",
        tracks->frame, box->track, box->x, box->y);
  }
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  guint people = 0;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "filesrc name=file ! decodebin ! facedetect-track ! faceconstraints ! faceclustersink",
      &error);
  if (argc != 2 || error) {
    g_printerr ("%s\n", error ? error->message : "usage: list-faces VIDEO");
    return 2;
  }
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "faceclustersink0");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (sink, "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "file::location", argv[1], NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, print_faces, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  for (gboolean done = FALSE; !done;) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop (bus, GST_CLOCK_TIME_NONE);
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, &error, NULL);
      g_printerr ("%s\n", error->message);
    } else if (gst_message_has_name (message, "facecluster-result")) {
      gst_structure_get_uint (gst_message_get_structure (message), "people", &people);
      g_print ("%u people\n", people);
    }
    done = error || GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return error != NULL;
}
