#include "feed.h"

#include "base/parallel.h"
#include "choices.h"

/* A decoder's threads wait on each other, so it takes several to keep a core busy. libav
 * gains nothing from more than the second number. */
#define THREADS_PER_CORE 4
#define MAX_DECODER_THREADS 16

GstElement *
fc_pipeline_add (GstElement *pipeline, const char *factory)
{
  GstElement *element = gst_element_factory_make (factory, NULL);
  if (!element)
    g_error ("GStreamer lacks the element %s; install its base and good plugins", factory);
  gst_bin_add (GST_BIN (pipeline), element);
  return element;
}

static const char *
kind_of (const GstCaps *caps)
{
  return gst_caps_get_size (caps) > 0 ? gst_structure_get_name (gst_caps_get_structure (caps, 0))
                                      : "";
}

static GstPadProbeReturn
on_first_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  FcFeed *feed = data;
  const char *orientation = fc_input_orientation (feed->input);

  g_atomic_int_set (&feed->has_frames, TRUE);
  if (orientation)
    gst_pad_send_event (
        pad, gst_event_new_tag (gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, orientation, NULL)));
  return GST_PAD_PROBE_REMOVE;
}

static void
link_video (FcFeed *feed, GstPad *pad, const GstCaps *caps)
{
  if (g_atomic_int_compare_and_exchange (&feed->has_video, FALSE, TRUE)) {
    /* It passes on untouched all but the few formats that the detector cannot read. */
    GstElement *convert = fc_pipeline_add (GST_ELEMENT_PARENT (feed->decoder), "videoconvert");
    gst_element_link (convert, feed->take_video (feed, caps));
    gst_element_sync_state_with_parent (convert);
    GstPad *entry = gst_element_get_static_pad (convert, "sink");
    gst_pad_add_probe (entry, GST_PAD_PROBE_TYPE_BUFFER, on_first_frame, feed, NULL);
    g_atomic_pointer_set (&feed->entry, entry);
  }
  /* A second video track finds the pad taken. A broadcast's next programme finds it free. */
  GstPad *entry = g_atomic_pointer_get (&feed->entry);
  if (entry)
    gst_pad_link (pad, entry);
}

static void
on_pad (GstElement *decoder, GstPad *pad, FcFeed *feed)
{
  g_autoptr (GstCaps) caps = gst_pad_has_current_caps (pad) ? gst_pad_get_current_caps (pad)
                                                            : gst_pad_query_caps (pad, NULL);

  if (g_str_equal (kind_of (caps), "video/x-raw"))
    link_video (feed, pad, caps);
  else if (g_str_equal (kind_of (caps), "audio/x-raw") && feed->take_sound)
    feed->take_sound (feed, pad);
}

static void
on_no_more_pads (GstElement *decoder, FcFeed *feed)
{
  if (!g_atomic_int_get (&feed->has_video))
    GST_ELEMENT_ERROR (
        decoder, STREAM, WRONG_TYPE, ("It has no video that can be decoded"), (NULL));
}

static void
on_unknown_type (GstElement *decoder, GstPad *pad, GstCaps *caps, FcFeed *feed)
{
  if (g_str_has_prefix (kind_of (caps), "audio/") && feed->take_sound)
    GST_ELEMENT_ERROR (decoder, STREAM, CODEC_NOT_FOUND,
        ("Its sound cannot be decoded; --no-sound leaves it out"), (NULL));
}

static gboolean
should_decode (GstElement *decoder, GstPad *pad, GstCaps *caps, FcFeed *feed)
{
  const char *kind = kind_of (caps);
  return (feed->take_sound || !g_str_has_prefix (kind, "audio/")) &&
      !g_str_has_prefix (kind, "text/") && !g_str_has_prefix (kind, "sub");
}

/* Left alone, each of libav's decoders takes a thread for every core of the machine. */
static void
share_threads (GstBin *decoder, GstBin *parent, GstElement *element, FcFeed *feed)
{
  GstElementFactory *factory = gst_element_get_factory (element);
  const GValue *given = fc_choices_get ("threads");
  guint share = given && g_value_get_uint (given) > 0
      ? g_value_get_uint (given)
      : THREADS_PER_CORE * fc_core_count () / MAX (feed->n_sharing, 1);

  if (factory && g_str_has_prefix (GST_OBJECT_NAME (factory), "avdec_") &&
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), "max-threads"))
    g_object_set (element, "max-threads", (int) CLAMP (share, 1, MAX_DECODER_THREADS), NULL);
}

void
fc_feed_attach (FcFeed *feed, GstElement *pipeline)
{
  feed->decoder = fc_pipeline_add (pipeline, "uridecodebin");
  g_object_set (feed->decoder, "uri", feed->input->uri, NULL);
  g_signal_connect (feed->decoder, "pad-added", G_CALLBACK (on_pad), feed);
  g_signal_connect (feed->decoder, "no-more-pads", G_CALLBACK (on_no_more_pads), feed);
  g_signal_connect (feed->decoder, "unknown-type", G_CALLBACK (on_unknown_type), feed);
  g_signal_connect (feed->decoder, "autoplug-continue", G_CALLBACK (should_decode), feed);
  g_signal_connect (feed->decoder, "deep-element-added", G_CALLBACK (share_threads), feed);
}

void
fc_feed_clear (FcFeed *feed)
{
  gst_clear_object (&feed->entry);
}

gboolean
fc_feed_posted (const FcFeed *feed, GstMessage *message)
{
  return feed->decoder && gst_object_has_as_ancestor (message->src, GST_OBJECT (feed->decoder));
}

gboolean
fc_feed_end (FcFeed *feed)
{
  if (!g_atomic_int_get (&feed->has_frames))
    return FALSE;
  gst_pad_send_event (feed->entry, gst_event_new_eos ());
  return TRUE;
}
