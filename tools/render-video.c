#include "render-video.h"

#include "base/error.h"
#include "feed.h"
#include "progress.h"
#include "render-reel.h"

#define POLL_INTERVAL (100 * GST_MSECOND)

/* Players ignore rotation in some containers, so the picture is turned upright. */
#define UPRIGHT "videoconvert name=first ! videoflip name=last video-direction=auto ! videoconvert"
/* 4:2:0 needs even sides. */
#define YUV_420(formats) \
  " ! videoscale add-borders=false ! " \
  "video/x-raw,width=[2,32768,2],height=[2,32768,2],format=" formats
/* At constant quality, x264enc's bitrate is a ceiling. Ten bits stay ten, for HDR. */
#define H264 \
  UPRIGHT YUV_420 ("{I420,I420_10LE}") " ! x264enc pass=qual quantizer=20 bitrate=100000" \
                                       " speed-preset=veryfast"
#define VP9 \
  UPRIGHT YUV_420 ( \
      "{I420,I420_10LE}") " ! vp9enc end-usage=cq cq-level=24 target-bitrate=20000000" \
                          " deadline=1 cpu-used=7 row-mt=true threads=4"
#define SOUND \
  "audioconvert ! audio/x-raw,layout=interleaved ! audioresample name=first ! audioconvert " \
  "name=last ! "
/* The muxer waits for the slower encoder, and in a reel for the next stretch. */
#define SLACK " ! queue max-size-buffers=0 max-size-time=0 max-size-bytes=268435456"

static const FcRenderFormat formats[] = {
  { ".mp4", FALSE, H264 SLACK, SOUND "avenc_aac bitrate=192000" SLACK, "mp4mux" },
  { ".mov", FALSE, H264 SLACK, SOUND "avenc_aac bitrate=192000" SLACK, "qtmux" },
  { ".mkv", FALSE, H264 SLACK, SOUND "opusenc bitrate=160000" SLACK, "matroskamux" },
  { ".webm", FALSE, VP9 SLACK, SOUND "opusenc bitrate=160000" SLACK, "webmmux" },
  { ".jpg", TRUE, UPRIGHT " ! jpegenc quality=92", NULL, "identity" },
  { ".jpeg", TRUE, UPRIGHT " ! jpegenc quality=92", NULL, "identity" },
  { ".png", TRUE, UPRIGHT " ! pngenc", NULL, "identity" },
};

/* The callbacks come on streaming threads. */
typedef struct {
  const FcRendering *rendering;
  GstElement *pipeline, *muxer;
  FcFeed feed;
  gint frames, sound_tracks; /* atomic */
} Run;

const FcRenderFormat *
fc_render_format_of (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_has_suffix (lower, formats[i].suffix))
      return &formats[i];
  return NULL;
}

static GstElement *
add_part (Run *run, const char *description, GError **error)
{
  GstElement *part = gst_parse_bin_from_description_full (description, TRUE, NULL,
      GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS, error);

  if (part)
    gst_bin_add (GST_BIN (run->pipeline), part);
  else
    g_prefix_error (
        error, "GStreamer lacks a plugin for %s files: ", run->rendering->format->suffix);
  return part;
}

/* Tags may hold a thumbnail with the hidden faces in it, a place, or a rotation now undone. */
static GstPadProbeReturn
drop_tags (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  return GST_EVENT_TYPE (info->data) == GST_EVENT_TAG ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

static GstPad *
output_of (GstElement *branch, const char *name)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (branch), name);
  return gst_element_get_static_pad (element, "src");
}

/* An encoder and what prepares for it, linked to the muxer. */
static GstElement *
add_branch (Run *run, const char *description, const char *muxer_pad, GError **error)
{
  GstElement *branch = add_part (run, description, error);
  if (!branch)
    return NULL;

  g_autoptr (GstPad) first = output_of (branch, "first");
  g_autoptr (GstPad) last = output_of (branch, "last");
  fc_reel_cut_at (first, run->rendering->plan);
  gst_pad_add_probe (last, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drop_tags, NULL, NULL);
  if (gst_element_link_pads (branch, "src", run->muxer, muxer_pad))
    return branch;
  g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "Its streams change part of the way through");
  return NULL;
}

static void
add_sound (FcFeed *feed, GstPad *pad)
{
  Run *run = feed->context;
  g_autoptr (GError) error = NULL;
  GstElement *branch = add_branch (run, run->rendering->format->sound, "audio_%u", &error);

  if (!branch) {
    gst_element_post_message (
        feed->decoder, gst_message_new_error (GST_OBJECT (feed->decoder), error, NULL));
    return;
  }
  g_autoptr (GstPad) entry = gst_element_get_static_pad (branch, "sink");
  gst_element_sync_state_with_parent (branch);
  gst_pad_link (pad, entry);
  g_atomic_int_inc (&run->sound_tracks);
}

static GstElement *
take_video (FcFeed *feed, const GstCaps *caps)
{
  const FcRendering *rendering = ((Run *) feed->context)->rendering;
  return rendering->detector ? rendering->detector : rendering->overlay;
}

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Run *run = data;
  if (g_atomic_int_add (&run->frames, 1) == 1 && run->rendering->format->is_still)
    GST_ELEMENT_ERROR (run->feed.decoder, STREAM, WRONG_TYPE,
        ("It is a video, so the output must be one too; or use --sheet"), (NULL));
  return GST_PAD_PROBE_OK;
}

static gboolean
build (Run *run, GError **error)
{
  const FcRendering *rendering = run->rendering;
  GstElement *sink, *branch;

  if (!(run->muxer = add_part (run, rendering->format->muxer, error)) ||
      !(sink = add_part (run, "filesink async=false", error)) ||
      !(branch = add_branch (run, rendering->format->video,
            rendering->format->is_still ? "sink" : "video_%u", error)))
    return FALSE;
  g_object_set (sink, "location", rendering->path, NULL);
  gst_element_link (run->muxer, sink);
  gst_bin_add_many (GST_BIN (run->pipeline), rendering->overlay, rendering->detector, NULL);
  if (rendering->detector)
    gst_element_link (rendering->detector, rendering->overlay);
  gst_element_link (rendering->overlay, branch);

  g_autoptr (GstPad) last = output_of (branch, "last");
  gst_pad_add_probe (last, GST_PAD_PROBE_TYPE_BUFFER, count_frame, run, NULL);
  run->feed = (FcFeed){ .input = rendering->input,
    .take_video = take_video,
    .take_sound = rendering->format->sound && !rendering->is_mute ? add_sound : NULL,
    .context = run };
  fc_feed_attach (&run->feed, run->pipeline);
  return TRUE;
}

/* Returns whether to go on. */
static gboolean
on_message (const Run *run, GstMessage *message, GError **error)
{
  g_autoptr (GError) cause = NULL;
  const char *label = run->rendering->input->label;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return FALSE;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &cause, NULL);
    return fc_fail (error, FC_ERROR_INPUT, "Cannot render %s: %s", label, cause->message);
  }
  gst_message_parse_warning (message, &cause, NULL);
  if (!fc_feed_posted (&run->feed, message))
    fc_command_warn ("%s: %s", label, cause->message);
  return TRUE;
}

static void
play (const Run *run, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (run->pipeline);
  FcProgress *progress = fc_progress_new (1, run->rendering->is_quiet);
  gint64 position, duration;

  gst_element_set_state (run->pipeline, GST_STATE_PLAYING); /* a failure is on the bus */
  for (gboolean goes_on = TRUE; goes_on;) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
        bus, POLL_INTERVAL, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    if (fc_command_is_interrupted ())
      goes_on = fc_fail (error, FC_ERROR_INPUT, "Interrupted; nothing was written");
    else if (message)
      goes_on = on_message (run, message, error);
    else if (gst_element_query_position (run->feed.decoder, GST_FORMAT_TIME, &position) &&
        gst_element_query_duration (run->feed.decoder, GST_FORMAT_TIME, &duration))
      fc_progress_update (progress, 0, position, duration);
  }
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  fc_progress_free (progress);
}

gboolean
fc_render_video (const FcRendering *rendering, FcRendered *rendered, GError **error)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  Run run = { .rendering = rendering, .pipeline = pipeline };
  GError *failure = NULL;

  if (!build (&run, error))
    return FALSE;
  play (&run, &failure);
  fc_feed_clear (&run.feed);
  *rendered = (FcRendered){ run.frames, run.sound_tracks };
  if (failure)
    g_propagate_error (error, failure);
  return !failure &&
      (run.frames > 0 ||
          fc_fail (
              error, FC_ERROR_INPUT, "No frame of %s was left to write", rendering->input->label));
}
