/**
 * SECTION:element-facetrackoverlay
 *
 * Draws each face's box with its track number, or with its name in a cast; or hides people. A cast
 * has the boxes too, so for names alone it needs no facedetect-track. To hide it always does: the
 * cast lacks the shortest tracks.
 *
 * |[
 * gst-launch-1.0 filesrc location=film.mp4 ! decodebin ! facedetect-track ! facetrackoverlay
 * cast=film.cast hide=chosen people=1 ! videoconvert ! autovideosink
 * ]|
 */
#include "decals.h"
#include "paint/overlay.h"
#include "properties.h"
#include "relay.h"
#include "timeline.h"

#define QUEUE_FRAMES 3
/* Upstream has stopped when it sends nothing for this long. facedetect-track gives up sooner. */
#define STARVED_AFTER GST_SECOND
/* A picture that was only stretched is more like its old self than this. */
#define SAME_PICTURE_LIKENESS 0.9F

G_DECLARE_FINAL_TYPE (
    GstFaceTrackOverlay, gst_face_track_overlay, GST, FACE_TRACK_OVERLAY, GstElement)

struct _GstFaceTrackOverlay {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstFaceRelay *relay;
  FcOverlayParams params;
  FcTime frame_duration; /* under the object's lock */

  /* The relay thread's. */
  FcOverlay *overlay;
  GQueue held; /* the buffers that wait in the overlay, and the events between and after them */
  GstCaps *caps;
  GstVideoInfo info;
  GstFaceTimeline timeline;
  FcOrientation orientation; /* of the frames that leave */
  gboolean has_begun, has_lost_caps, attaches;
};

G_DEFINE_TYPE (GstFaceTrackOverlay, gst_face_track_overlay, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE (
    facetrackoverlay, "facetrackoverlay", GST_RANK_NONE, gst_face_track_overlay_get_type ())

static GstFlowReturn
refuse (GstFaceTrackOverlay *self, const char *reason)
{
  GST_ELEMENT_ERROR (self, STREAM, FORMAT, ("%s", reason), (NULL));
  return GST_FLOW_ERROR;
}

/* A cover is never left to downstream, which might not draw it. */
static void
negotiate (GstFaceTrackOverlay *self)
{
  gst_pad_check_reconfigure (self->srcpad);
  self->attaches =
      gst_face_negotiate_overlay (self->srcpad, self->caps, self->params.hide == FC_HIDE_NONE);
  self->has_lost_caps = GST_PAD_IS_FLUSHING (self->srcpad);
}

/* Takes @buffer. */
static GstFlowReturn
paint_and_push (GstFaceTrackOverlay *self, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) painted = buffer;
  GstVideoFrame frame;

  if (gst_pad_needs_reconfigure (self->srcpad))
    negotiate (self);
  if (!gst_video_frame_map (&frame, &self->info, painted, GST_MAP_READ))
    return refuse (self, "A frame does not match its caps");
  FcImage image = gst_face_canvas_of_frame (&frame, self->orientation);
  const GArray *decals = fc_overlay_pop (self->overlay, &image);
  gst_video_frame_unmap (&frame);

  if (decals->len > 0) {
    painted = gst_buffer_make_writable (painted);
    if (self->attaches)
      gst_face_attach_decals (painted, decals);
    else if (!gst_face_burn_decals (painted, &self->info, decals))
      return refuse (self, "The frames' memory cannot be painted on");
  }
  return gst_face_relay_push (self->relay, g_steal_pointer (&painted));
}

static void
note_orientation (GstFaceTrackOverlay *self, GstEvent *event)
{
  GstTagList *tags;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    self->orientation = FC_ORIENTATION_UPRIGHT;
  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG) {
    gst_event_parse_tag (event, &tags);
    gst_face_read_orientation (tags, &self->orientation);
  }
}

static GstFlowReturn
push_held (GstFaceTrackOverlay *self, gboolean all)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (gpointer item; flow == GST_FLOW_OK && (item = g_queue_peek_head (&self->held));) {
    if (GST_PAD_IS_FLUSHING (self->srcpad)) {
      flow = GST_FLOW_FLUSHING;
    } else if (GST_IS_EVENT (item)) {
      note_orientation (self, item);
      gst_pad_push_event (self->srcpad, g_queue_pop_head (&self->held));
    } else if (all || fc_overlay_is_ready (self->overlay)) {
      flow = paint_and_push (self, g_queue_pop_head (&self->held));
    } else {
      break;
    }
  }
  return flow;
}

/* Whether @record's boxes, scaled, still lie on the faces. Elements that crop or flip drop the
 * boxes meta; videoscale keeps it when it adds borders, which only the pixels show. */
static gboolean
boxes_hold (GstFaceTrackOverlay *self, GstBuffer *buffer, const FcRecord *record)
{
  const GstFaceBoxesMeta *boxes = gst_buffer_get_face_boxes_meta (buffer);
  float across = (float) self->info.width / (float) record->width;
  float down = (float) self->info.height / (float) record->height;
  GstVideoFrame frame;

  if (!boxes || (int) boxes->width != self->info.width ||
      (int) boxes->height != self->info.height || gst_buffer_get_video_crop_meta (buffer))
    return FALSE;
  if (fabsf (across / down - 1) < 0.02F || record->sightings->len == 0)
    return TRUE;
  if (!gst_video_frame_map (&frame, &self->info, buffer, GST_MAP_READ))
    return FALSE;
  FcImage image = gst_face_canvas_of_frame (&frame, self->orientation);
  image.area = fc_box_scale (record->view, across, down);
  FcPatch scene = fc_patch_of (&image, fc_image_bounds (&image));
  gst_video_frame_unmap (&frame);
  return fc_patch_likeness (&scene, &record->scene) > SAME_PICTURE_LIKENESS;
}

static gboolean
begin_video (GstFaceTrackOverlay *self, GError **error)
{
  g_autofree char *uri = gst_face_upstream_uri (self->sinkpad);
  g_autofree char *path = uri ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  return self->has_begun = fc_overlay_begin (self->overlay, path, error);
}

static GstFlowReturn
handle_buffer (GstElement *element, GstBuffer *buffer)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);
  g_autoptr (GstBuffer) incoming = buffer;
  g_autoptr (GError) error = NULL;
  const FcRecord *record = gst_buffer_get_face_record (buffer);
  gboolean needs_boxes = !self->params.cast || self->params.hide != FC_HIDE_NONE;
  FcFrame frame;

  if (!self->caps)
    return GST_FLOW_NOT_NEGOTIATED;
  if (needs_boxes && !gst_face_require_record (self, buffer))
    return GST_FLOW_ERROR;
  if (needs_boxes && !boxes_hold (self, buffer, record))
    return refuse (self,
        "The frames were cropped, flipped or given borders after facedetect-track, so the faces "
        "have moved. Do that before it, or after facetrackoverlay");
  gst_face_timeline_place (&self->timeline, buffer, &self->info, &frame);
  if ((!self->has_begun && !begin_video (self, &error)) ||
      !fc_overlay_push (self->overlay, record ? record->time : frame.time, record, &error))
    return gst_face_post_error (self, error);
  g_queue_push_tail (&self->held, g_steal_pointer (&incoming));
  return push_held (self, FALSE);
}

static GstFlowReturn
set_caps (GstFaceTrackOverlay *self, GstEvent *event)
{
  GstVideoInfo info;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (self->caps && gst_caps_is_equal (caps, self->caps))
    return GST_FLOW_OK;
  if (!gst_video_info_from_caps (&info, caps) ||
      info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return refuse (self, "Only whole frames, with both fields in one buffer, can be painted on");

  GstFlowReturn flow = push_held (self, TRUE);
  gst_caps_replace (&self->caps, caps);
  self->info = info;
  GST_OBJECT_LOCK (self);
  self->frame_duration = gst_face_nominal_duration (&info);
  GST_OBJECT_UNLOCK (self);
  negotiate (self);
  if (self->params.hide != FC_HIDE_NONE && gst_face_upstream_is_live (self->sinkpad))
    gst_element_post_message (GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
  return flow;
}

static GstFlowReturn
handle_event (GstElement *element, GstEvent *event)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);
  g_autoptr (GstEvent) incoming = event;
  GstEventType type = GST_EVENT_TYPE (event);
  const GstSegment *segment;

  if (type == GST_EVENT_CAPS)
    return set_caps (self, event);
  if (type == GST_EVENT_SEGMENT) {
    gst_event_parse_segment (event, &segment);
    gst_face_timeline_set_segment (&self->timeline, segment);
  }
  self->has_begun &= type != GST_EVENT_STREAM_START;
  g_queue_push_tail (&self->held, g_steal_pointer (&incoming));
  return push_held (self,
      type == GST_EVENT_STREAM_START || type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE ||
          type == GST_EVENT_STREAM_GROUP_DONE);
}

static gboolean
handle_query (GstElement *element, GstQuery *query)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);

  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN)
    push_held (self, TRUE);
  gboolean result = gst_pad_peer_query (self->srcpad, query);
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return result;
  gst_face_refuse_crop_meta (query);
  gst_face_reserve_buffers (
      query, fc_overlay_delay_frames (&self->params, self->frame_duration) + QUEUE_FRAMES);
  return TRUE;
}

/* Frames never leave without their look-ahead while more may come, not even to end a jam. */
static GstFlowReturn
handle_starved (GstElement *element)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);
  GstBuffer *first = g_queue_peek_head (&self->held);

  if (first)
    gst_face_relay_unblock (self->relay, first);
  return GST_FLOW_OK;
}

static void
handle_flushed (GstElement *element)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);

  for (gpointer item; (item = g_queue_pop_head (&self->held)); gst_mini_object_unref (item)) {
    if (GST_IS_EVENT (item) && gst_face_event_outlives_flush (item)) {
      note_orientation (self, item);
      gst_pad_store_sticky_event (self->srcpad, item);
    }
  }
  if (self->caps && self->has_lost_caps) {
    g_autoptr (GstEvent) caps = gst_event_new_caps (self->caps);
    gst_pad_store_sticky_event (self->srcpad, caps);
    gst_pad_mark_reconfigure (self->srcpad);
  }
  fc_overlay_flush (self->overlay);
  gst_face_timeline_init (&self->timeline);
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (parent);
  gboolean result = gst_pad_query_default (pad, parent, query);

  GST_OBJECT_LOCK (self);
  if (result && GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    gst_face_add_latency (query,
        fc_overlay_delay_frames (&self->params, self->frame_duration) * self->frame_duration);
  GST_OBJECT_UNLOCK (self);
  return result;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstFaceTrackOverlay *self = GST_FACE_TRACK_OVERLAY (element);
  gboolean starts = transition == GST_STATE_CHANGE_READY_TO_PAUSED;
  g_autoptr (GError) error = NULL;

  if (starts) {
    if (!(self->overlay = fc_overlay_new (&self->params, &error))) {
      gst_face_post_error (self, error);
      return GST_STATE_CHANGE_FAILURE;
    }
    handle_flushed (element);
  }
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_face_track_overlay_parent_class)->change_state (element, transition);
  if (starts ? result == GST_STATE_CHANGE_FAILURE
             : transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    handle_flushed (element);
    g_clear_pointer (&self->overlay, fc_overlay_free);
    gst_clear_caps (&self->caps);
    self->has_begun = FALSE;
  }
  return result;
}

static void
finalize (GObject *object)
{
  gst_face_relay_free (GST_FACE_TRACK_OVERLAY (object)->relay);
  gst_face_clear_properties (object);
  G_OBJECT_CLASS (gst_face_track_overlay_parent_class)->finalize (object);
}

static void
gst_face_track_overlay_init (GstFaceTrackOverlay *self)
{
  static const GstFaceRelayHandlers handlers = { handle_buffer, handle_event, handle_query,
    handle_starved, handle_flushed };

  self->frame_duration = gst_face_nominal_duration (&self->info);
  self->sinkpad = gst_face_add_pad (self, "sink");
  self->srcpad = gst_face_add_pad (self, "src");
  GST_PAD_SET_PROXY_CAPS (self->sinkpad);
  GST_PAD_SET_PROXY_CAPS (self->srcpad);
  gst_pad_set_query_function (self->srcpad, src_query);
  self->relay = gst_face_relay_new (self->sinkpad, self->srcpad, &handlers);
  gst_face_relay_configure (self->relay, QUEUE_FRAMES, STARVED_AFTER);
}

static void
add_pad_templates (GstElementClass *klass)
{
  g_autoptr (GstCaps) plain = gst_face_readable_caps ();
  g_autoptr (GstCaps) either = gst_caps_copy (plain);

  gst_caps_append_structure_full (either, gst_structure_copy (gst_caps_get_structure (plain, 0)),
      gst_caps_features_new (GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
          GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION, NULL));
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, plain));
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, either));
}

#define FIELD(name) G_STRUCT_OFFSET (GstFaceTrackOverlay, params.name)

static void
gst_face_track_overlay_class_init (GstFaceTrackOverlayClass *klass)
{
  const FcOverlayParams *defaults = &fc_overlay_defaults;

  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  add_pad_templates (GST_ELEMENT_CLASS (klass));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Face track overlay",
      "Filter/Editor/Video", "Draws faces' boxes with track numbers or names, or hides people",
      GST_FACE_AUTHOR);

  gst_face_install_property (klass, FIELD (cast),
      g_param_spec_string ("cast", "Cast",
          "Folder of this video's cast, for its people; unset draws the metas' track numbers", NULL,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (source),
      g_param_spec_string ("source-name", "Source name",
          "Which of the cast's sources is playing; unset takes the one made from the file upstream",
          NULL, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (draw),
      g_param_spec_enum ("draw", "Draw", "What is drawn at the faces that are not hidden",
          fc_draw_get_type (), defaults->draw, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (hide),
      g_param_spec_enum ("hide", "Hide", "Whose faces are covered; needs facedetect-track upstream",
          fc_hide_get_type (), defaults->hide, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (people),
      g_param_spec_string ("people", "People",
          "For hide=chosen and hide=others: ids or names in the cast, between commas", NULL,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (cover),
      g_param_spec_enum ("cover", "Cover", "What a hidden face is covered with",
          fc_cover_get_type (), defaults->cover, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (margin),
      g_param_spec_float ("margin", "Margin",
          "How far a cover reaches past each side of a face, as a share of the face's size", 0, 4,
          defaults->margin, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (hold_seconds),
      g_param_spec_double ("hold", "Hold",
          "Seconds that a cover comes before a track and stays after it, within the shot; frames "
          "are delayed by as much",
          0, 4, defaults->hold_seconds, GST_FACE_PARAM_FLAGS));
}
