/**
 * SECTION:element-facedetect-track
 *
 * Finds faces and follows them through each shot. Frames go on untouched, about half a second
 * later, with a #GstFaceBoxesMeta, a #GstFaceTracksMeta and a region of interest for each face.
 *
 * |[
 * gst-launch-1.0 filesrc location=film.mp4 ! decodebin ! facedetect-track ! facetrackoverlay !
 * videoconvert ! autovideosink
 * ]|
 */
#include "base/bounds.h"
#include "cast/enums.h"
#include "frames.h"
#include "pacer.h"
#include "properties.h"
#include "regions.h"
#include "relay.h"
#include "timeline.h"
#include "track/tracker.h"
#include "vision/network.h"

/* Frames that may wait: enough for the decoder to go on through the work at a cut, and for a live
 * source never to be held up before the pacer has acted. */
#define QUEUE_BYTES (32 << 20)
#define MIN_QUEUE_FRAMES 8
#define MAX_QUEUE_FRAMES 48
#define LIVE_QUEUE_FRAMES 32
#define MAX_HASTY_QUERIES 2
/* Allowed, beyond the frames held, for the slowest look. */
#define WORK_LATENCY (200 * GST_MSECOND)
/* Upstream has stopped when it sends nothing for this long, or for this many frames if longer. */
#define STARVED_AFTER (700 * FC_MILLISECOND)
#define STARVED_AFTER_FRAMES 3

G_DECLARE_FINAL_TYPE (GstFaceDetectTrack, gst_face_detect_track, GST, FACE_DETECT_TRACK, GstElement)

struct _GstFaceDetectTrack {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstFaceRelay *relay;

  /* Under the object's lock. */
  FcDetectorKind detector;
  char *detector_model, *device;
  guint threads;
  FcTrackerParams params;
  FcLayout layout;
  FcView view;
  gboolean use_regions;
  FcTime frame_duration;

  /* The relay thread's. */
  FcTracker *tracker;
  GstVideoInfo info;
  FcOrientation orientation;
  GstFaceTimeline timeline;
  GstFacePacer pacer;
  guint64 frames_since_query, n_hasty_queries; /* allocation queries */
  GQueue held;                                 /* HeldFrame, as in the tracker */
  gboolean is_live, has_told_of_packing;
};

typedef struct {
  GstBuffer *buffer;
  GstVideoFrame frame;
  GQueue events; /* that came after it */
} HeldFrame;

G_DEFINE_TYPE (GstFaceDetectTrack, gst_face_detect_track, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE (
    facedetect_track, "facedetect-track", GST_RANK_NONE, gst_face_detect_track_get_type ())

static void
held_frame_free (gpointer data)
{
  HeldFrame *held = data;
  if (held->buffer) {
    gst_video_frame_unmap (&held->frame);
    gst_buffer_unref (held->buffer);
  }
  g_queue_clear_full (&held->events, (GDestroyNotify) gst_event_unref);
  g_free (held);
}

static GstFlowReturn
push_frame (GstFaceDetectTrack *self, HeldFrame *held, FcRecord *record)
{
  gst_video_frame_unmap (&held->frame);
  GstBuffer *buffer = gst_buffer_make_writable (g_steal_pointer (&held->buffer));

  gst_face_private_set_record (buffer, record);
  gst_face_private_set_boxes (buffer, record, record->width, record->height);
  if (!self->use_regions)
    gst_face_export_regions (buffer);
  GstFlowReturn flow = gst_face_relay_push (self->relay, buffer);
  while (held->events.length > 0)
    gst_pad_push_event (self->srcpad, g_queue_pop_head (&held->events));
  return flow;
}

static void
tell_of_packing (GstFaceDetectTrack *self)
{
  FcLayout found = fc_tracker_proven_layout (self->tracker);

  if (found == FC_LAYOUT_MONO || self->has_told_of_packing || self->view == FC_VIEW_RIGHT)
    return;
  self->has_told_of_packing = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("The picture is stereo, packed %s, so only its left view is looked at. Set stereo-layout to "
       "say what it is",
          fc_enum_nick (FC_TYPE_LAYOUT, found)),
      (NULL));
}

static GstFlowReturn
push_ready (GstFaceDetectTrack *self)
{
  GstFlowReturn flow = GST_FLOW_OK;
  FcRecord *record;

  tell_of_packing (self);
  while (flow == GST_FLOW_OK && fc_tracker_pop (self->tracker, &record)) {
    HeldFrame *held = g_queue_pop_head (&self->held);
    flow = push_frame (self, held, record);
    held_frame_free (held);
    fc_record_unref (record);
  }
  return flow;
}

static GstFlowReturn
drain (GstFaceDetectTrack *self, gboolean is_end)
{
  g_autoptr (GError) error = NULL;
  return fc_tracker_drain (self->tracker, is_end, &error) ? push_ready (self)
                                                          : gst_face_post_error (self, error);
}

static void
keep_pace (GstFaceDetectTrack *self, GstBuffer *buffer, GstClockTime work, FcTime duration)
{
  guint backlog = gst_face_relay_backlog (self->relay);

  if (!gst_face_pacer_note (&self->pacer, work, duration, backlog))
    return;
  fc_tracker_set_haste (self->tracker, self->pacer.haste);
  gst_element_post_message (GST_ELEMENT (self),
      gst_face_pacer_message (
          &self->pacer, GST_ELEMENT (self), &self->timeline.segment, buffer, backlog));
}

static GstFlowReturn
handle_buffer (GstElement *element, GstBuffer *buffer)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);
  GstClockTime started = gst_util_get_timestamp ();
  g_autoptr (GError) error = NULL;
  HeldFrame *held = g_new0 (HeldFrame, 1);

  if (!self->info.finfo ||
      !gst_video_frame_map (&held->frame, &self->info, buffer,
          (GstMapFlags) (GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT, ("A frame does not match its caps"), (NULL));
    gst_buffer_unref (buffer);
    g_free (held);
    return GST_FLOW_ERROR;
  }
  held->buffer = buffer;
  g_queue_push_tail (&self->held, held);

  FcFrame frame = { .image = gst_face_image_of_frame (&held->frame, self->orientation),
    .layout = self->layout,
    .view = self->view };
  gboolean is_right_first;
  FcLayout declared = gst_face_layout_of_caps (&self->info, &frame.image, &is_right_first);
  if (frame.layout == FC_LAYOUT_AUTO)
    frame.layout = declared;
  if (is_right_first)
    frame.view = frame.view == FC_VIEW_LEFT ? FC_VIEW_RIGHT : FC_VIEW_LEFT;
  frame.marked = self->use_regions
      ? gst_face_import_regions (buffer, self->info.width, self->info.height)
      : NULL;
  gst_face_timeline_place (&self->timeline, buffer, &self->info, &frame);
  if (!fc_tracker_push (self->tracker, &frame, &error))
    return gst_face_post_error (self, error);

  self->frames_since_query++;
  if (self->is_live)
    keep_pace (self, buffer, gst_util_get_timestamp () - started, frame.duration);
  return push_ready (self);
}

static GstFlowReturn
set_caps (GstFaceDetectTrack *self, GstCaps *caps)
{
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, caps))
    return GST_FLOW_NOT_NEGOTIATED;
  if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("The fields come in separate buffers. Put deinterlace before facedetect-track"), (NULL));
    return GST_FLOW_ERROR;
  }
  if (MAX (info.width, info.height) > FC_MAX_FRAME_SIDE_PX) {
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("The frames are %dx%d; the limit is %d pixels a side", info.width, info.height,
            FC_MAX_FRAME_SIDE_PX),
        (NULL));
    return GST_FLOW_ERROR;
  }
  if (self->info.finfo && gst_video_info_is_equal (&info, &self->info))
    return GST_FLOW_OK;

  /* Downstream must have the new caps before upstream asks it for buffers. */
  GstFlowReturn flow = drain (self, FALSE);
  self->info = info;
  self->is_live = gst_face_upstream_is_live (self->sinkpad);
  GST_OBJECT_LOCK (self);
  self->frame_duration = gst_face_nominal_duration (&info);
  GST_OBJECT_UNLOCK (self);
  guint queue_frames = CLAMP (QUEUE_BYTES / MAX (info.size, 1), MIN_QUEUE_FRAMES, MAX_QUEUE_FRAMES);
  gst_face_relay_configure (self->relay, self->is_live ? LIVE_QUEUE_FRAMES : queue_frames,
      MAX (STARVED_AFTER, self->is_live ? STARVED_AFTER_FRAMES * self->frame_duration : 0));
  if (self->is_live)
    gst_element_post_message (GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
  return flow;
}

static GstFlowReturn
note_event (GstFaceDetectTrack *self, GstEvent *event)
{
  const GstSegment *segment;
  GstTagList *tags;
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      self->orientation = FC_ORIENTATION_UPRIGHT;
      return drain (self, FALSE);
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      return set_caps (self, caps);
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      gst_face_timeline_set_segment (&self->timeline, segment);
      if (segment->rate > 0)
        return GST_FLOW_OK;
      GST_ELEMENT_ERROR (
          self, STREAM, NOT_IMPLEMENTED, ("Faces cannot be tracked in reverse playback"), (NULL));
      return GST_FLOW_ERROR;
    case GST_EVENT_TAG:
      gst_event_parse_tag (event, &tags);
      gst_face_read_orientation (tags, &self->orientation);
      return GST_FLOW_OK;
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
      return drain (self, GST_EVENT_TYPE (event) != GST_EVENT_SEGMENT_DONE);
    default:
      return GST_FLOW_OK;
  }
}

static GstFlowReturn
handle_event (GstElement *element, GstEvent *event)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);
  GstFlowReturn flow = note_event (self, event);

  if (flow != GST_FLOW_OK && !(flow == GST_FLOW_FLUSHING && gst_face_event_outlives_flush (event)))
    gst_event_unref (event);
  else if (self->held.length > 0)
    g_queue_push_tail (&((HeldFrame *) g_queue_peek_tail (&self->held))->events, event);
  else
    gst_pad_push_event (self->srcpad, event);
  return flow;
}

static gboolean
handle_query (GstElement *element, GstQuery *query)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);

  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN)
    drain (self, FALSE);
  gboolean result = gst_pad_peer_query (self->srcpad, query);
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION || !self->info.finfo)
    return result;
  gst_face_refuse_crop_meta (query);
  /* libav's decoders renegotiate at every frame of some files, and fill each new pool to its
   * minimum. A decoder with a fixed pool, which needs the reserve, does no such thing. */
  self->n_hasty_queries = self->frames_since_query == 1 ? self->n_hasty_queries + 1 : 0;
  self->frames_since_query = 0;
  /* A fixed pool must not run dry, so with no stated rate the fastest is allowed for. */
  if (self->n_hasty_queries < MAX_HASTY_QUERIES)
    gst_face_reserve_buffers (
        query, fc_tracker_delay_frames (self->info.fps_n > 0 ? self->frame_duration : 1) + 2);
  return TRUE;
}

static GstFlowReturn
handle_starved (GstElement *element)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);
  const HeldFrame *first = g_queue_peek_head (&self->held);
  g_autoptr (GError) error = NULL;

  if (!first)
    return GST_FLOW_OK;
  /* A live source has stopped: its last tracks must not wait for it to come back. */
  if (self->is_live)
    return drain (self, FALSE);
  if (gst_face_relay_unblock (self->relay, first->buffer))
    return GST_FLOW_OK;
  return fc_tracker_hold_fewer (self->tracker, &error) ? push_ready (self)
                                                       : gst_face_post_error (self, error);
}

static void
handle_flushed (GstElement *element)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);

  fc_tracker_flush (self->tracker);
  for (GList *held = self->held.head; held; held = held->next)
    for (GList *event = ((HeldFrame *) held->data)->events.head; event; event = event->next)
      if (gst_face_event_outlives_flush (event->data))
        gst_pad_store_sticky_event (self->srcpad, event->data);
  g_queue_clear_full (&self->held, held_frame_free);
  gst_face_timeline_init (&self->timeline);
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (parent);
  GstStructure *settings = gst_face_settings_of_query (query);
  gboolean result = settings || gst_pad_query_default (pad, parent, query);

  GST_OBJECT_LOCK (self);
  if (settings)
    gst_structure_set (settings, "detector", FC_TYPE_DETECTOR, self->detector, NULL);
  else if (result && GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    gst_face_add_latency (query,
        fc_tracker_delay_frames (self->frame_duration) * self->frame_duration + WORK_LATENCY);
  GST_OBJECT_UNLOCK (self);
  return result;
}

static gboolean
start (GstFaceDetectTrack *self)
{
  g_autoptr (GError) error = NULL;
  FcDetectorParams params = { self->detector, self->detector_model,
    self->device ? self->device : FC_DEFAULT_DEVICE, self->threads };
  FcDetector *detector = fc_detector_new (&params, &error);

  if (!detector) {
    gst_face_post_error (self, error);
    return FALSE;
  }
  self->tracker = fc_tracker_new (&self->params, detector);
  self->info = (GstVideoInfo){ 0 };
  self->pacer = (GstFacePacer){ 0 };
  self->has_told_of_packing = FALSE;
  handle_flushed (GST_ELEMENT (self));
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstFaceDetectTrack *self = GST_FACE_DETECT_TRACK (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !start (self))
    return GST_STATE_CHANGE_FAILURE;
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_face_detect_track_parent_class)->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (transition == GST_STATE_CHANGE_READY_TO_PAUSED && result == GST_STATE_CHANGE_FAILURE)) {
    handle_flushed (element);
    g_clear_pointer (&self->tracker, fc_tracker_free);
  }
  return result;
}

static void
finalize (GObject *object)
{
  gst_face_relay_free (GST_FACE_DETECT_TRACK (object)->relay);
  gst_face_clear_properties (object);
  G_OBJECT_CLASS (gst_face_detect_track_parent_class)->finalize (object);
}

static void
gst_face_detect_track_init (GstFaceDetectTrack *self)
{
  static const GstFaceRelayHandlers handlers = { handle_buffer, handle_event, handle_query,
    handle_starved, handle_flushed };

  self->sinkpad = gst_face_add_pad (self, "sink");
  self->srcpad = gst_face_add_pad (self, "src");
  self->relay = gst_face_relay_new (self->sinkpad, self->srcpad, &handlers);
  self->frame_duration = gst_face_nominal_duration (&self->info);
  GST_PAD_SET_PROXY_CAPS (self->sinkpad);
  GST_PAD_SET_PROXY_CAPS (self->srcpad);
  gst_pad_set_query_function (self->srcpad, src_query);
}

#define FIELD(name) G_STRUCT_OFFSET (GstFaceDetectTrack, name)

static void
gst_face_detect_track_class_init (GstFaceDetectTrackClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  g_autoptr (GstCaps) caps = gst_face_readable_caps ();

  G_OBJECT_CLASS (klass)->finalize = finalize;
  element_class->change_state = change_state;
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata (element_class, "Face detector and tracker",
      "Filter/Analyzer/Video",
      "Finds faces, follows them through each shot, and attaches boxes and tracks as metas",
      GST_FACE_AUTHOR);

  gst_face_install_property (klass, FIELD (detector),
      g_param_spec_enum ("detector", "Detector", "How faces are found", FC_TYPE_DETECTOR,
          FC_DEFAULT_DETECTOR, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (detector_model),
      g_param_spec_string ("detector-model", "Detector model",
          "Path of a YuNet ONNX file or a Haar cascade; unset takes the standard one", NULL,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (params.interval_frames),
      g_param_spec_uint ("detect-interval", "Detect interval",
          "Frames between searches for new faces, besides those at cuts; 0 adapts to the picture",
          0, 10000, fc_tracker_defaults.interval_frames, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (params.min_face_px),
      g_param_spec_uint ("min-face-size", "Least face size",
          "Height in pixels of the smallest face to find; smaller is slower. 0 is about 40 at "
          "720p and 1080p, and follows the frame's size beyond them",
          0, FC_MAX_FRAME_SIDE_PX, fc_tracker_defaults.min_face_px, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (params.samples),
      g_param_spec_uint ("samples", "Samples",
          "Aligned crops kept for each track, or each 10 s of a long one", 1, FC_MAX_SAMPLES,
          fc_tracker_defaults.samples, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (device),
      g_param_spec_string ("device", "Device",
          "OpenVINO device that runs the networks, such as CPU, GPU or NPU", FC_DEFAULT_DEVICE,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (threads),
      g_param_spec_uint ("threads", "Threads",
          "Threads for each search of a whole frame; 0 takes one, and leaves the other cores to "
          "the decoder",
          0, 256, 0, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (layout),
      g_param_spec_enum ("stereo-layout", "Stereo layout",
          "How a frame holds two views; overrides the caps", FC_TYPE_LAYOUT, FC_LAYOUT_AUTO,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (view),
      g_param_spec_enum ("view", "View", "Which half of a packed stereo frame to look at",
          FC_TYPE_VIEW, FC_VIEW_LEFT, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (use_regions),
      g_param_spec_boolean ("use-roi", "Use regions of interest",
          "Track the regions of type \"face\" that an upstream detector marked, and search for no "
          "others",
          FALSE, GST_FACE_PARAM_FLAGS));
}
