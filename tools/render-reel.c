#include "render-reel.h"

#include "base/order.h"
#include "timeline.h"

#include <gst/audio/audio.h>

/* An absence shorter than this stays in: cutting it out would only make the reel jump. */
#define SHORTEST_CUT (FC_SECOND / 2)

typedef struct {
  FcTime start, end;
  FcTime place; /* of its start in the reel */
} Stretch;

typedef struct {
  GArray *plan;
  guint next; /* the first stretch that is not over */
  GstFaceTimeline timeline;
  GstVideoInfo video;
  GstAudioInfo audio; /* its rate is 0 for video */
} Cutter;

static gint
compare_starts (gconstpointer a, gconstpointer b)
{
  return FC_COMPARE (((const FcAppearance *) a)->start, ((const FcAppearance *) b)->start);
}

GArray *
fc_reel_plan (const FcCast *cast, const FcSource *source, const FcPerson *person)
{
  g_autoptr (GArray) appearances = g_array_copy (person->appearances);
  GArray *plan = fc_array_new (Stretch);

  g_array_sort (appearances, compare_starts);
  for (guint i = 0; i < appearances->len; i++) {
    const FcAppearance *appearance = fc_array_at (appearances, FcAppearance, i);
    Stretch *last = plan->len > 0 ? fc_array_last (plan, Stretch) : NULL;
    if (fc_catalogue_source (cast->catalogue, appearance->source) != source)
      continue;
    Stretch stretch = { appearance->start, appearance->end,
      last ? last->place + last->end - last->start : 0 };
    if (last && stretch.start < last->end + SHORTEST_CUT)
      last->end = MAX (last->end, stretch.end);
    else
      g_array_append_val (plan, stretch);
  }
  return plan;
}

GArray *
fc_reel_plan_whole (void)
{
  Stretch all = { 0, G_MAXINT64, 0 };
  return g_array_append_val (fc_array_new (Stretch), all);
}

static void
cutter_free (gpointer data)
{
  g_array_unref (((Cutter *) data)->plan);
  g_free (data);
}

/* The first stretch that ends after @time, or NULL. */
static const Stretch *
stretch_from (Cutter *cutter, FcTime time)
{
  for (; cutter->next < cutter->plan->len; cutter->next++)
    if (time < fc_array_at (cutter->plan, Stretch, cutter->next)->end)
      return fc_array_at (cutter->plan, Stretch, cutter->next);
  return NULL;
}

/* These two take @buffer, and return what is left of it, or NULL. */
static GstBuffer *
cut_picture (Cutter *cutter, GstBuffer *buffer)
{
  FcFrame frame;

  gst_face_timeline_place (&cutter->timeline, buffer, &cutter->video, &frame);
  /* Rounding may leave a stretch's end just past the next frame's start. */
  const Stretch *stretch = stretch_from (cutter, frame.time + 2 * FC_MILLISECOND);
  if (!stretch || frame.time < stretch->start) {
    gst_buffer_unref (buffer);
    return NULL;
  }
  buffer = gst_buffer_make_writable (buffer);
  GST_BUFFER_PTS (buffer) = stretch->place + frame.time - stretch->start;
  GST_BUFFER_DTS (buffer) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_DURATION (buffer) = frame.duration;
  return buffer;
}

static GstBuffer *
cut_sound (Cutter *cutter, GstBuffer *buffer)
{
  GstClockTime time =
      gst_segment_to_stream_time (&cutter->timeline.segment, GST_FORMAT_TIME, buffer->pts);
  const Stretch *stretch =
      GST_CLOCK_TIME_IS_VALID (time) ? stretch_from (cutter, (FcTime) time) : NULL;
  GstSegment kept;

  if (!stretch) {
    gst_buffer_unref (buffer);
    return NULL;
  }
  gst_segment_init (&kept, GST_FORMAT_TIME);
  kept.start = stretch->start;
  kept.stop = stretch->end;
  buffer = gst_buffer_make_writable (buffer);
  GST_BUFFER_PTS (buffer) = time;
  if (!(buffer = gst_audio_buffer_clip (buffer, &kept, cutter->audio.rate, cutter->audio.bpf)))
    return NULL;
  GST_BUFFER_PTS (buffer) += stretch->place - stretch->start;
  GST_BUFFER_DTS (buffer) = GST_BUFFER_OFFSET (buffer) = GST_BUFFER_OFFSET_END (buffer) = -1;
  return buffer;
}

static GstPadProbeReturn
on_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Cutter *cutter = data;
  GstEvent *event = info->data;
  GstSegment segment;
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    if (gst_structure_has_name (gst_caps_get_structure (caps, 0), "audio/x-raw"))
      gst_audio_info_from_caps (&cutter->audio, caps);
    else
      gst_video_info_from_caps (&cutter->video, caps);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT) {
    gst_event_copy_segment (event, &segment);
    gst_face_timeline_set_segment (&cutter->timeline, &segment);
    gst_segment_init (&segment, GST_FORMAT_TIME);
    info->data = gst_event_new_segment (&segment);
    gst_event_unref (event);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_GAP) {
    return GST_PAD_PROBE_DROP;
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Cutter *cutter = data;
  info->data = (cutter->audio.rate > 0 ? cut_sound : cut_picture) (cutter, info->data);
  return info->data ? GST_PAD_PROBE_OK : GST_PAD_PROBE_HANDLED;
}

void
fc_reel_cut_at (GstPad *pad, GArray *plan)
{
  Cutter *cutter = g_new0 (Cutter, 1);

  cutter->plan = g_array_ref (plan);
  gst_face_timeline_init (&cutter->timeline);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, cutter, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, cutter, cutter_free);
}
