/**
 * SECTION:element-stereofacematch
 *
 * Makes one track of each face that the left and right views both see, with both views' boxes and
 * samples and its disparity. The left frames go on. It learns the rig's vertical offset and range
 * of depth from the stream, rejects what only one view ever saw, and bridges one view's gaps with
 * the other.
 *
 * |[
 * gst-launch-1.0 stereofacematch name=s ! faceconstraints ! faceclustersink location=film.cast \
 *   filesrc location=l.mp4 ! decodebin ! facedetect-track ! s.left \
 *   filesrc location=r.mp4 ! decodebin ! facedetect-track ! s.right
 * ]|
 */
#include "base/bounds.h"
#include "pairing.h"
#include "properties.h"
#include "regions.h"
#include "timeline.h"

/* This is no GstAggregator, which waits for ever for a file that stalls, and holds the right
 * view's frames when only their records are needed. The left pad's thread does the output. */

/* How long one view waits for the other before it goes on alone. */
#define LIVE_PATIENCE (200 * GST_MSECOND)
#define FILE_PATIENCE (10 * GST_SECOND)
#define MAX_WAITING_RECORDS 256

G_DECLARE_FINAL_TYPE (GstStereoFaceMatch, gst_stereo_face_match, GST, STEREO_FACE_MATCH, GstElement)

typedef struct {
  GstSegment segment;
  gboolean is_flushing, is_ended;
  gboolean is_stale;   /* a flushing seek has gone up, and its flush has not yet come back */
  gboolean is_stalled; /* it is not waited for until it catches up */
  guint64 n_frames;
} View;

struct _GstStereoFaceMatch {
  GstElement parent;
  GstPad *left_pad, *right_pad, *srcpad;
  FcRigParams params;

  GMutex lock; /* guards the rest */
  GCond changed;
  View views[FC_N_VIEWS];
  GstFacePairing *pairing;
  FcTime frame_duration;
  GstClockTime right_lag; /* how much more latency the right view has than the left */
  gboolean is_live, is_pushing, has_warned;
  gboolean is_finished; /* all tracks have gone out */
  /* The latest left frame waits, since the last must carry the tracks of a longer right view. */
  GstBuffer *held;
  FcRecord *held_record;
};

G_DEFINE_TYPE (GstStereoFaceMatch, gst_stereo_face_match, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE (
    stereofacematch, "stereofacematch", GST_RANK_NONE, gst_stereo_face_match_get_type ())

#define LEFT (&self->views[FC_VIEW_LEFT])
#define RIGHT (&self->views[FC_VIEW_RIGHT])

static FcTime
running_time (const View *view, GstBuffer *buffer, const FcRecord *record)
{
  GstClockTime time = gst_face_running_time (&view->segment, buffer);
  return time < G_MAXINT64 / 2 ? (FcTime) time : record->time;
}

/* With the lock. Waits for something to change; marks @other as stalled if it sends nothing. */
static void
wait_for (GstStereoFaceMatch *self, View *other)
{
  guint64 n_frames = other->n_frames;
  gint64 patience =
      GST_TIME_AS_USECONDS (self->is_live ? LIVE_PATIENCE + self->right_lag : FILE_PATIENCE);

  if (!g_cond_wait_until (&self->changed, &self->lock, g_get_monotonic_time () + patience))
    other->is_stalled = other->n_frames == n_frames && !self->is_pushing;
}

static gboolean
check_linked (GstStereoFaceMatch *self, GstPad *pad)
{
  if (gst_pad_is_linked (pad))
    return TRUE;
  GST_ELEMENT_ERROR (self, CORE, PAD,
      ("The pad \"%s\" is not linked: stereofacematch needs both views", GST_PAD_NAME (pad)),
      (NULL));
  return FALSE;
}

/* Without the lock. */
static void
warn_once (GstStereoFaceMatch *self)
{
  g_mutex_lock (&self->lock);
  const char *mismatch = self->has_warned ? NULL : gst_face_pairing_mismatch (self->pairing);
  self->has_warned |= mismatch != NULL;
  g_mutex_unlock (&self->lock);
  if (mismatch)
    GST_ELEMENT_WARNING (self, STREAM, FORMAT, ("%s", mismatch), (NULL));
}

/* With the lock, which it lets go of meanwhile. */
static GstFlowReturn
push_held (GstStereoFaceMatch *self, gboolean is_end, GError **error)
{
  g_autoptr (GstBuffer) buffer = g_steal_pointer (&self->held);
  g_autoptr (FcRecord) record = g_steal_pointer (&self->held_record);

  if (!buffer)
    return GST_FLOW_OK;
  if (!gst_face_pairing_collect (self->pairing, record, is_end, error))
    return GST_FLOW_ERROR;
  buffer = gst_buffer_make_writable (buffer);
  gst_face_private_set_record (buffer, record);
  const GstFaceBoxesMeta *boxes = gst_buffer_get_face_boxes_meta (buffer);
  if (boxes)
    gst_face_private_set_boxes (buffer, record, boxes->width, boxes->height);
  /* The left view's regions name its own tracks. */
  if (boxes && gst_face_withdraw_regions (buffer))
    gst_face_export_regions (buffer);

  self->is_pushing = TRUE;
  g_mutex_unlock (&self->lock);
  warn_once (self);
  GstFlowReturn flow = gst_pad_push (self->srcpad, g_steal_pointer (&buffer));
  g_mutex_lock (&self->lock);
  self->is_pushing = FALSE;
  return flow;
}

static GstFlowReturn
take_left (GstStereoFaceMatch *self, GstBuffer *buffer, const FcRecord *record, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  FcTime time = running_time (LEFT, buffer, record);
  GstFlowReturn flow = push_held (self, FALSE, error);

  LEFT->n_frames++;
  LEFT->is_stalled = FALSE;
  RIGHT->is_stalled &= !gst_face_pairing_has_reached (self->pairing, record, time);
  while (flow == GST_FLOW_OK && !LEFT->is_flushing && !RIGHT->is_stalled &&
      (RIGHT->is_stale ||
          (!RIGHT->is_ended && !gst_face_pairing_has_reached (self->pairing, record, time)))) {
    /* A right view that is far behind must not wait for room while we wait for it. */
    if (!RIGHT->is_stale && gst_face_pairing_n_waiting (self->pairing) >= MAX_WAITING_RECORDS &&
        !gst_face_pairing_skip_left (self->pairing, error))
      return GST_FLOW_ERROR;
    g_cond_broadcast (&self->changed);
    wait_for (self, RIGHT);
  }
  if (flow != GST_FLOW_OK || LEFT->is_flushing)
    return LEFT->is_flushing ? GST_FLOW_FLUSHING : flow;
  if (!(self->held_record = gst_face_pairing_add_left (self->pairing, record, time, error)))
    return GST_FLOW_ERROR;
  self->held = gst_buffer_ref (buffer);
  g_cond_broadcast (&self->changed);
  return GST_FLOW_OK;
}

static GstFlowReturn
take_right (GstStereoFaceMatch *self, GstBuffer *buffer, FcRecord *record, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->is_finished && !RIGHT->is_stale && !RIGHT->is_flushing)
    return GST_FLOW_EOS;
  RIGHT->n_frames++;
  while (!RIGHT->is_flushing && !RIGHT->is_stale &&
      gst_face_pairing_n_waiting (self->pairing) >= MAX_WAITING_RECORDS) {
    if (!LEFT->is_ended && !LEFT->is_stalled && !self->is_live)
      wait_for (self, LEFT);
    else if (!gst_face_pairing_skip_left (self->pairing, error))
      return GST_FLOW_ERROR;
  }
  if (!RIGHT->is_flushing && !RIGHT->is_stale)
    gst_face_pairing_add_right (self->pairing, record, running_time (RIGHT, buffer, record));
  g_cond_broadcast (&self->changed);
  return RIGHT->is_flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
}

static GstFlowReturn
sink_chain (GstPad *pad, GstObject *parent, GstBuffer *given)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (parent);
  g_autoptr (GstBuffer) buffer = given;
  g_autoptr (GError) error = NULL;
  FcRecord *record = gst_face_require_record (self, buffer);

  if (!record || !check_linked (self, pad == self->left_pad ? self->right_pad : self->left_pad))
    return GST_FLOW_ERROR;
  GstFlowReturn flow = pad == self->left_pad ? take_left (self, buffer, record, &error)
                                             : take_right (self, buffer, record, &error);
  if (error)
    return gst_face_post_error (self, error);
  warn_once (self); /* here too, since a left view that has stopped pushes nothing */
  return flow;
}

/* With the lock. The left view is over; the right may have more. */
static void
finish (GstStereoFaceMatch *self, GError **error)
{
  RIGHT->is_stalled &= self->is_live;
  while (self->held && !LEFT->is_flushing && !RIGHT->is_ended && !RIGHT->is_stalled)
    wait_for (self, RIGHT);
  if (LEFT->is_flushing)
    return;
  self->is_finished = TRUE;
  push_held (self, TRUE, error);
}

/* With the lock. */
static void
note_event (GstStereoFaceMatch *self, View *view, GstEvent *event, GError **error)
{
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      view->is_flushing = TRUE;
      break;
    case GST_EVENT_FLUSH_STOP:
      *view = (View){ 0 };
      self->is_finished = FALSE;
      if (view == RIGHT) {
        gst_face_pairing_flush (self->pairing);
      } else {
        gst_clear_buffer (&self->held);
        g_clear_pointer (&self->held_record, fc_record_unref);
      }
      break;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &view->segment);
      view->is_ended = self->is_finished = FALSE;
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_CAPS:
    case GST_EVENT_SEGMENT_DONE:
      if (view == LEFT)
        push_held (self, FALSE, error);
      break;
    case GST_EVENT_EOS:
      view->is_ended = TRUE;
      g_cond_broadcast (&self->changed);
      if (view == LEFT)
        finish (self, error);
      break;
    default:
      break;
  }
  g_cond_broadcast (&self->changed);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (parent);
  gboolean is_caps = GST_EVENT_TYPE (event) == GST_EVENT_CAPS,
           is_live = is_caps && gst_face_upstream_is_live (pad);
  g_autoptr (GError) error = NULL;
  GstVideoInfo info;
  GstCaps *caps = NULL;

  if (is_caps && pad == self->left_pad)
    gst_event_parse_caps (event, &caps);
  g_mutex_lock (&self->lock);
  self->is_live |= is_live;
  if (caps && gst_video_info_from_caps (&info, caps))
    self->frame_duration = gst_face_nominal_duration (&info);
  note_event (self, pad == self->left_pad ? LEFT : RIGHT, event, &error);
  g_mutex_unlock (&self->lock);

  if (pad == self->left_pad && !error)
    return gst_pad_push_event (self->srcpad, event);
  gst_event_unref (event);
  return !error || gst_face_post_error (self, error) == GST_FLOW_OK;
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (parent);
  GstQueryType type = GST_QUERY_TYPE (query);

  /* No frame of the right view is held or passed on. */
  if (pad == self->right_pad && (type == GST_QUERY_DRAIN || type == GST_QUERY_ALLOCATION))
    return TRUE;
  if (type != GST_QUERY_ALLOCATION)
    return gst_pad_query_default (pad, parent, query);
  gst_pad_peer_query (self->srcpad, query);
  gst_face_reserve_buffers (query, 1);
  return TRUE;
}

static void
set_right_stale (GstStereoFaceMatch *self, gboolean is_stale)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  RIGHT->is_stale = is_stale;
  g_cond_broadcast (&self->changed);
}

static gboolean
is_right_stale (GstStereoFaceMatch *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return RIGHT->is_stale;
}

static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (parent);
  GstSeekFlags flags = GST_SEEK_FLAG_NONE;

  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return gst_pad_push_event (self->left_pad, event);
  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  /* Until both have flushed, one view's new frames must not meet the other's old ones. The left
   * goes first, and waits. */
  gboolean is_flushing = (flags & GST_SEEK_FLAG_FLUSH) != 0;
  set_right_stale (self, is_flushing);
  gboolean result = gst_pad_push_event (self->left_pad, gst_event_ref (event));
  /* Views from one source, behind a tee, have both moved already. */
  gboolean has_moved = is_flushing && !is_right_stale (self);
  if (!result || (!has_moved && !gst_pad_push_event (self->right_pad, gst_event_ref (event))))
    set_right_stale (self, FALSE);
  gst_event_unref (event);
  return result;
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (parent);

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_pad_peer_query (self->left_pad, query);
  if (!gst_pad_query_default (pad, parent, query)) /* the greater of both views' */
    return FALSE;
  g_autoptr (GstQuery) left_query = gst_query_new_latency ();
  GstClockTime left_latency = GST_CLOCK_TIME_NONE, latency;
  if (gst_pad_peer_query (self->left_pad, left_query))
    gst_query_parse_latency (left_query, NULL, &left_latency, NULL);
  gst_query_parse_latency (query, NULL, &latency, NULL);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->right_lag = latency - MIN (left_latency, latency);
  gst_face_add_latency (query, self->frame_duration + LIVE_PATIENCE);
  return TRUE;
}

static void
reset (GstStereoFaceMatch *self, gboolean is_running)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (int i = 0; i < FC_N_VIEWS; i++)
    self->views[i] = (View){ .is_flushing = !is_running };
  self->is_live = self->has_warned = self->is_finished = FALSE;
  g_cond_broadcast (&self->changed);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstStereoFaceMatch *self = GST_STEREO_FACE_MATCH (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    self->pairing = gst_face_pairing_new (&self->params);
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED ||
      transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    reset (self, transition == GST_STATE_CHANGE_READY_TO_PAUSED);
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_stereo_face_match_parent_class)->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    gst_clear_buffer (&self->held);
    g_clear_pointer (&self->held_record, fc_record_unref);
    g_clear_pointer (&self->pairing, gst_face_pairing_free);
  }
  return result;
}

static void
finalize (GObject *object)
{
  g_cond_clear (&GST_STEREO_FACE_MATCH (object)->changed);
  g_mutex_clear (&GST_STEREO_FACE_MATCH (object)->lock);
  G_OBJECT_CLASS (gst_stereo_face_match_parent_class)->finalize (object);
}

static GstPad *
add_sink_pad (GstStereoFaceMatch *self, const char *name)
{
  GstPad *pad = gst_face_add_pad (self, name);

  gst_pad_set_chain_function (pad, sink_chain);
  gst_pad_set_event_function (pad, sink_event);
  gst_pad_set_query_function (pad, sink_query);
  return pad;
}

static void
gst_stereo_face_match_init (GstStereoFaceMatch *self)
{
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->left_pad = add_sink_pad (self, "left");
  self->right_pad = add_sink_pad (self, "right");
  GST_PAD_SET_PROXY_CAPS (self->left_pad);
  self->srcpad = gst_face_add_pad (self, "src");
  gst_pad_set_event_function (self->srcpad, src_event);
  gst_pad_set_query_function (self->srcpad, src_query);
}

static void
gst_stereo_face_match_class_init (GstStereoFaceMatchClass *klass)
{
  static GstStaticPadTemplate templates[] = {
    GST_STATIC_PAD_TEMPLATE ("left", GST_PAD_SINK, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO),
    GST_STATIC_PAD_TEMPLATE ("right", GST_PAD_SINK, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO),
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO),
  };

  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  for (gsize i = 0; i < G_N_ELEMENTS (templates); i++)
    gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &templates[i]);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Stereo face matcher",
      "Filter/Analyzer/Video",
      "Joins the face tracks of a left and a right view, and measures their disparity",
      GST_FACE_AUTHOR);

  gst_face_install_property (klass, G_STRUCT_OFFSET (GstStereoFaceMatch, params.max_disparity_px),
      g_param_spec_uint ("max-disparity", "Greatest disparity",
          "Pixels that a face may lie apart in the two views, either way; 0 is 15 % of a view's "
          "width",
          0, FC_MAX_FRAME_SIDE_PX, 0, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass,
      G_STRUCT_OFFSET (GstStereoFaceMatch, params.max_vertical_offset_px),
      g_param_spec_uint ("max-vertical-offset", "Greatest vertical offset",
          "Pixels that a face may lie higher in one view; 0 is 8 % of a view's height", 0,
          FC_MAX_FRAME_SIDE_PX, 0, GST_FACE_PARAM_FLAGS));
}
