#include "reading.h"

#include "base/error.h"
#include "choices.h"
#include "feed.h"
#include "track/packing.h"

#define POLL_INTERVAL (100 * GST_MSECOND)

typedef struct {
  const FcReading *reading;
  GstElement *pipeline;
  GstElement *matcher; /* NULL for mono */
  FcFeed feeds[FC_N_VIEWS];
  gboolean is_ending;
} Run;

static void
add_matcher (Run *run)
{
  run->matcher = fc_pipeline_add (run->pipeline, "stereofacematch");
  fc_choices_apply (run->matcher);
  gst_element_link (run->matcher, run->reading->tail);
}

static GstElement *
add_detector (Run *run, FcView view, gboolean is_packed)
{
  GstElement *detector = fc_pipeline_add (run->pipeline, "facedetect-track");

  fc_choices_apply (detector);
  if (run->reading->detector)
    gst_util_set_object_arg (G_OBJECT (detector), "detector", run->reading->detector);
  if (is_packed)
    g_object_set (detector, "view", view, NULL);
  gst_element_link_pads (detector, "src", run->matcher ? run->matcher : run->reading->tail,
      !run->matcher              ? "sink"
          : view == FC_VIEW_LEFT ? "left"
                                 : "right");
  gst_element_sync_state_with_parent (detector);
  return detector;
}

static gboolean
is_packed (const GstCaps *caps)
{
  const GValue *chosen = fc_choices_get ("stereo-layout");
  const char *mode = gst_structure_get_string (gst_caps_get_structure (caps, 0), "multiview-mode");

  if (chosen && g_value_get_enum (chosen) != FC_LAYOUT_AUTO)
    return g_value_get_enum (chosen) != FC_LAYOUT_MONO;
  return mode && (g_str_has_prefix (mode, "side-by-side") || g_str_equal (mode, "top-bottom"));
}

/* The elements that find the faces in @feed's video; returns the first. */
static GstElement *
add_detection (FcFeed *feed, const GstCaps *caps)
{
  Run *run = feed->context;

  if (run->reading->right || !is_packed (caps))
    return add_detector (run, feed - run->feeds, FALSE);

  GstElement *tee = fc_pipeline_add (run->pipeline, "tee");
  add_matcher (run);
  gst_element_sync_state_with_parent (run->matcher);
  for (int view = 0; view < FC_N_VIEWS; view++)
    gst_element_link (tee, add_detector (run, view, TRUE));
  gst_element_sync_state_with_parent (tee);
  return tee;
}

static void
add_feed (Run *run, FcView view, const FcInput *input)
{
  guint n_views = run->reading->right ? FC_N_VIEWS : 1;

  run->feeds[view] = (FcFeed){ .input = input,
    .n_sharing = n_views * MAX (run->reading->n_at_once, 1),
    .take_video = add_detection,
    .context = run };
  fc_feed_attach (&run->feeds[view], run->pipeline);
}

static FcFeed *
feed_of (Run *run, GstMessage *message)
{
  for (int view = 0; view < FC_N_VIEWS; view++)
    if (fc_feed_posted (&run->feeds[view], message))
      return &run->feeds[view];
  return NULL;
}

/* Returns whether the run can go on to its end. */
static gboolean
on_error (Run *run, GstMessage *message, GError **error)
{
  g_autoptr (GError) cause = NULL;
  FcFeed *feed = feed_of (run, message);

  gst_message_parse_error (message, &cause, NULL);
  if (feed && g_atomic_int_get (&feed->has_frames)) {
    if (!run->is_ending)
      fc_command_warn ("%s breaks off, so the cast is of the part that played: %s",
          feed->input->label, cause->message);
    run->is_ending = TRUE;
    return fc_feed_end (feed);
  }
  if (!feed && cause->domain == GST_RESOURCE_ERROR &&
      !g_error_matches (cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS)) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  return fc_fail (error, FC_ERROR_INPUT, "%s: %s%s",
      (feed ? feed->input : run->reading->input)->label,
      feed && cause->domain != GST_RESOURCE_ERROR && cause->code != GST_STREAM_ERROR_WRONG_TYPE
          ? "It cannot be decoded: "
          : "",
      cause->message);
}

static void
on_warning (Run *run, GstMessage *message)
{
  g_autoptr (GError) warning = NULL;

  gst_message_parse_warning (message, &warning, NULL);
  /* Decoders warn of each damaged frame, and of each data track that they cannot decode. */
  if (!feed_of (run, message) &&
      !(fc_command_is_interrupted () && warning->code == GST_STREAM_ERROR_DECODE))
    fc_command_warn ("%s: %s", run->reading->input->label, warning->message);
}

/* Returns whether to go on. */
static gboolean
on_message (Run *run, GstMessage *message, GError **error)
{
  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_EOS:
      return FALSE;
    case GST_MESSAGE_ERROR:
      return on_error (run, message, error);
    case GST_MESSAGE_WARNING:
      on_warning (run, message);
      return TRUE;
    case GST_MESSAGE_LATENCY:
      gst_bin_recalculate_latency (GST_BIN (run->pipeline));
      return TRUE;
    default:
      if (run->reading->message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT &&
          !feed_of (run, message))
        run->reading->message (gst_message_get_structure (message), run->reading->context);
      return TRUE;
  }
}

static void
report_progress (const Run *run)
{
  gint64 position = -1, duration = -1;

  if (run->reading->progress &&
      gst_element_query_position (run->reading->tail, GST_FORMAT_TIME, &position)) {
    gst_element_query_duration (run->reading->tail, GST_FORMAT_TIME, &duration);
    run->reading->progress (position, duration, run->reading->context);
  }
}

static void
watch (Run *run, GError **error)
{
  const GstMessageType wanted = GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING |
      GST_MESSAGE_ELEMENT | GST_MESSAGE_LATENCY;
  g_autoptr (GstBus) bus = gst_element_get_bus (run->pipeline);
  gboolean has_heard = FALSE;

  for (gboolean goes_on = TRUE; goes_on;) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (bus, POLL_INTERVAL, wanted);
    if (message)
      goes_on = on_message (run, message, error);
    else
      report_progress (run);
    if (goes_on && fc_command_is_interrupted () && !has_heard) {
      has_heard = run->is_ending = TRUE;
      goes_on = (!run->reading->right || fc_feed_end (&run->feeds[FC_VIEW_RIGHT])) &&
          fc_feed_end (&run->feeds[FC_VIEW_LEFT]);
    }
  }
}

gboolean
fc_reading_run (const FcReading *reading, GError **error)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  Run run = { .reading = reading, .pipeline = pipeline };
  GError *failure = NULL;

  gst_bin_add (GST_BIN (pipeline), reading->tail);
  if (!fc_input_check (reading->input, error) ||
      (reading->right && !fc_input_check (reading->right, error)))
    return FALSE;
  add_feed (&run, FC_VIEW_LEFT, reading->input);
  if (reading->right) {
    add_matcher (&run);
    add_feed (&run, FC_VIEW_RIGHT, reading->right);
  }

  gst_element_set_state (pipeline, GST_STATE_PLAYING); /* a failure is on the bus */
  watch (&run, &failure);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  for (int view = 0; view < FC_N_VIEWS; view++)
    fc_feed_clear (&run.feeds[view]);
  if (failure)
    g_propagate_error (error, failure);
  return !failure;
}
