#include "run.h"

#include "vision/detector.h"
#include "vision/models.h"
#include "vision/yunet.h"

#include <glib/gstdio.h>

/* Only a hang comes near it. */
#define PATIENCE (100 * GST_SECOND)
#define EXIT_SKIPPED 77

GST_PLUGIN_STATIC_DECLARE (facecluster);

static gboolean has_models;

/* GLib and GStreamer leak a little of what they allocate as they start. A suppression would need
 * the slow unwinder, which takes four times as long, so nothing counts until they have started. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
__attribute__ ((used, section (".preinit_array"))) static void (*const before_libraries) (
    void) = __lsan_disable;
#define start_counting_leaks __lsan_enable
#else
#define start_counting_leaks()
#endif

int
run_tests (int argc, char **argv, const Test *tests, gsize count)
{
  /* Before warnings are fatal: a broken plugin of the system's is not our failure. */
  gst_init (NULL, NULL);
  start_counting_leaks ();
  g_test_init (&argc, &argv, NULL);
  GST_PLUGIN_STATIC_REGISTER (facecluster);
  g_autofree char *model = fc_model_locate (NULL, FC_YUNET_MODEL, NULL);
  has_models = FC_HAVE_OPENVINO && model;
  if (!scenes_init ()) {
    g_print (
        "1..0 # SKIP the portraits in python-matplotlib-data and python3-imageio are missing\n");
    return EXIT_SKIPPED;
  }
  for (gsize i = 0; i < count; i++)
    g_test_add_func (tests[i].name, tests[i].function);
  int status = g_test_run ();
  gst_deinit (); /* where the leaks tracer reports */
  return status;
}

gboolean
skip_without_models (void)
{
  if (!has_models)
    g_test_skip ("it needs the networks");
  return !has_models;
}

static char *
adapt_line (const char *line)
{
  GString *adapted = g_string_new (line);
  if (!has_models && !strstr (line, "detector=")) {
    g_string_replace (adapted, "facedetect-track", "facedetect-track detector=haar", 0);
    g_string_replace (adapted, "faceclustersink", "faceclustersink features=gray", 0);
  }
  return g_string_free (adapted, FALSE);
}

static GstPadProbeReturn
keep_frame (GstPad *pad, GstPadProbeInfo *info, gpointer frames)
{
  if (GST_IS_BUFFER (info->data))
    g_ptr_array_add (frames, gst_buffer_copy (info->data));
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP)
    g_ptr_array_set_size (frames, 0);
  return GST_PAD_PROBE_OK;
}

Run *
run_new (const char *format, ...)
{
  g_autoptr (GError) error = NULL;
  Run *run = g_new0 (Run, 1);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *adapted = adapt_line (line);
  run->pipeline = gst_object_ref_sink (gst_parse_launch (adapted, &error));
  g_assert_no_error (error);
  run->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  run->messages = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_message_unref);
  run->warnings = g_ptr_array_new_with_free_func (g_free);
  gst_pad_add_probe (run_element (run, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH, keep_frame, run->frames,
      NULL);
  return run;
}

void
run_free (Run *run)
{
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  g_ptr_array_unref (run->frames);
  g_ptr_array_unref (run->messages);
  g_ptr_array_unref (run->warnings);
  gst_object_unref (run->pipeline);
  g_free (run->error);
  g_free (run);
}

void
run_until (Run *run, GstMessageType types)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (run->pipeline);

  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  for (GstMessageType type = 0; !(type & (types | GST_MESSAGE_ERROR));) {
    GstMessage *message = gst_bus_timed_pop (bus, PATIENCE);
    g_autoptr (GError) error = NULL;

    if (!message)
      g_error ("The pipeline hangs");
    g_ptr_array_add (run->messages, message);
    type = GST_MESSAGE_TYPE (message);
    if (type == GST_MESSAGE_WARNING) {
      gst_message_parse_warning (message, &error, NULL);
      g_ptr_array_add (run->warnings, g_strdup (error->message));
    } else if (type == GST_MESSAGE_ERROR && !run->error) {
      gst_message_parse_error (message, &error, NULL);
      run->error = g_strdup (error->message);
    } else if (type == GST_MESSAGE_LATENCY) {
      gst_bin_recalculate_latency (GST_BIN (run->pipeline));
    }
    if (error)
      g_test_message ("%s", error->message);
  }
}

Run *
run_well (Run *run)
{
  run_until (run, GST_MESSAGE_EOS);
  g_assert_cmpstr (run->error, ==, NULL);
  return run;
}

void
run_to_error (Run *run, const char *text)
{
  run_until (run, GST_MESSAGE_EOS);
  g_assert_nonnull (run->error);
  g_assert_nonnull (strstr (run->error, text));
}

void
run_pause (Run *run)
{
  gst_element_set_state (run->pipeline, GST_STATE_PAUSED);
  g_assert_cmpint (
      gst_element_get_state (run->pipeline, NULL, NULL, PATIENCE), ==, GST_STATE_CHANGE_SUCCESS);
}

void
run_seek (Run *run, GstSeekFlags flags, guint first_frame, guint end_frame)
{
  /* To one sink, so that a source behind a tee seeks once. */
  g_assert_true (
      gst_element_seek (run_element (run, "out"), 1, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET,
          (gint64) first_frame * SCENE_FRAME, GST_SEEK_TYPE_SET, (gint64) end_frame * SCENE_FRAME));
}

GstElement *
run_element (const Run *run, const char *name)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (run->pipeline), name);
  g_assert_nonnull (element);
  return element;
}

typedef struct {
  RunEditFunc edit;
  guint count;
} Editor;

static GstPadProbeReturn
edit_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Editor *editor = data;
  info->data = gst_buffer_make_writable (info->data);
  return editor->edit (info->data, editor->count++) ? GST_PAD_PROBE_OK : GST_PAD_PROBE_DROP;
}

void
run_edit (Run *run, const char *name, RunEditFunc edit)
{
  gst_pad_add_probe (run_element (run, name)->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, edit_frame,
      g_memdup2 (&(Editor){ edit, 0 }, sizeof (Editor)), g_free);
}

const FcRecord *
run_record (const Run *run, guint frame)
{
  g_assert_cmpuint (frame, <, run->frames->len);
  return gst_buffer_get_face_record (run->frames->pdata[frame]);
}

const GstFaceBoxesMeta *
run_boxes (const Run *run, guint frame)
{
  g_assert_cmpuint (frame, <, run->frames->len);
  return gst_buffer_get_face_boxes_meta (run->frames->pdata[frame]);
}

GPtrArray *
run_tracks (const Run *run)
{
  GPtrArray *tracks = g_ptr_array_new ();
  for (guint i = 0; i < run->frames->len; i++)
    g_ptr_array_extend (tracks, run_record (run, i)->ended, NULL, NULL);
  return tracks;
}

GPtrArray *
run_posted (const Run *run, const char *name)
{
  GPtrArray *found = g_ptr_array_new ();
  for (guint i = 0; i < run->messages->len; i++)
    if (gst_message_has_name (run->messages->pdata[i], name))
      g_ptr_array_add (found, (gpointer) gst_message_get_structure (run->messages->pdata[i]));
  return found;
}

guint
run_result (const Run *run, const char *field)
{
  g_autoptr (GPtrArray) results = run_posted (run, "facecluster-result");
  guint count;

  g_assert_cmpuint (results->len, >, 0);
  g_assert_true (gst_structure_get_uint (results->pdata[results->len - 1], field, &count));
  return count;
}

void
run_assert_one_warning (const Run *run, const char *text)
{
  g_assert_cmpuint (run->warnings->len, ==, 1);
  g_assert_nonnull (strstr (run->warnings->pdata[0], text));
}

const GstFaceBox *
box_at (const GstFaceBoxesMeta *boxes, FcPoint centre)
{
  for (guint i = 0; i < boxes->n_boxes; i++) {
    const GstFaceBox *box = &boxes->boxes[i];
    if (fabsf (box->x + box->width / 2 - centre.x) < box->width / 4 &&
        fabsf (box->y + box->height / 2 - centre.y) < box->height / 4)
      return box;
  }
  g_error ("None of %u boxes is at %.0f, %.0f", boxes->n_boxes, centre.x, centre.y);
}

void
assert_scene (const GstFaceBoxesMeta *boxes, const char *scene, GstClockTime time)
{
  guint n_faces = 0;
  FcPoint centre;

  g_assert_nonnull (boxes);
  for (int person = 0; person < SCENE_PEOPLE; person++) {
    if (!scene_locate (scene, person, time, &centre))
      continue;
    const GstFaceBox *box = box_at (boxes,
        (FcPoint){ centre.x * (float) boxes->width / SCENE_WIDTH,
            centre.y * (float) boxes->height / SCENE_HEIGHT });
    /* The faces are about 60 of the scene's 180 rows. */
    g_assert_cmpfloat_with_epsilon (box->height / (float) boxes->height, 0.34, 0.1);
    n_faces++;
  }
  g_assert_cmpuint (boxes->n_boxes, ==, n_faces);
}

GstHarness *
harness_new (const char *line)
{
  g_autofree char *adapted = adapt_line (line);
  GstHarness *harness = gst_harness_new_parse (adapted);
  gst_harness_set_live (harness, FALSE);
  return harness;
}

Scratch *
scratch_new (void)
{
  return g_dir_make_tmp ("facecluster-XXXXXX", NULL);
}

void
scratch_free (Scratch *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name (listing));)
    scratch_free (g_build_filename (folder, name, NULL));
  g_assert_cmpint (g_remove (folder), ==, 0);
  g_free (folder);
}
