#include "relay.h"

#include "base/courtesy.h"

#define MAX_STARVED_CALLS 2

struct GstFaceRelay {
  GstPad *sinkpad, *srcpad;
  const GstFaceRelayHandlers *handlers;
  /* The thread's. */
  gboolean has_pushed, was_jammed;
  guint n_starved; /* waits in a row that brought nothing, and let nothing go */

  GMutex lock; /* guards the rest */
  GCond changed;
  GQueue items; /* buffers, events, and at most one query, which its sender still owns */
  guint capacity;
  GstClockTime patience;
  GstFlowReturn flow;
  gboolean is_query_pending, is_query_running, query_result;
};

static GstFaceRelay *
relay_of (GstPad *pad)
{
  return gst_pad_get_element_private (pad);
}

/* With the lock. Sticky events outlive a flush, as they would have if they had got through. */
static void
drop_items (GstFaceRelay *relay, gboolean keep_sticky)
{
  for (guint count = relay->items.length; count > 0; count--) {
    gpointer item = g_queue_pop_head (&relay->items);
    if (GST_IS_QUERY (item))
      continue;
    if (keep_sticky && GST_IS_EVENT (item) && gst_face_event_outlives_flush (item))
      g_queue_push_tail (&relay->items, item);
    else
      gst_mini_object_unref (item);
  }
}

static void
set_flow (GstFaceRelay *relay, GstFlowReturn flow)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  relay->flow = flow;
  g_cond_broadcast (&relay->changed);
}

/* Sets @item to NULL if the wait for one was too long. */
static GstFlowReturn
take_item (GstFaceRelay *relay, gpointer *item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  gint64 deadline = g_get_monotonic_time () + (gint64) GST_TIME_AS_USECONDS (relay->patience);

  while (relay->flow == GST_FLOW_OK && relay->items.length == 0) {
    if (relay->n_starved >= MAX_STARVED_CALLS)
      g_cond_wait (&relay->changed, &relay->lock);
    else if (!g_cond_wait_until (&relay->changed, &relay->lock, deadline))
      break;
  }
  *item = relay->flow == GST_FLOW_OK ? g_queue_pop_head (&relay->items) : NULL;
  fc_courtesy_note_backlog (relay->items.length, relay->capacity);
  relay->n_starved = *item ? 0 : relay->n_starved + 1;
  relay->is_query_running = GST_IS_QUERY (*item);
  g_cond_broadcast (&relay->changed);
  return relay->flow;
}

static GstFlowReturn
handle (GstFaceRelay *relay, gpointer item)
{
  GstElement *element = GST_PAD_PARENT (relay->srcpad);

  if (!item)
    return relay->handlers->starved (element);
  if (GST_IS_BUFFER (item))
    return relay->handlers->buffer (element, item);
  if (GST_IS_EVENT (item))
    return relay->handlers->event (element, item);

  gboolean result = relay->handlers->query (element, item);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  relay->query_result = result;
  relay->is_query_pending = relay->is_query_running = FALSE;
  g_cond_broadcast (&relay->changed);
  return GST_FLOW_OK;
}

static void
loop (gpointer data)
{
  GstFaceRelay *relay = data;
  gpointer item;
  GstFlowReturn flow = take_item (relay, &item);

  fc_courtesy_give_way ();

  if (flow == GST_FLOW_OK)
    flow = handle (relay, item);
  if (flow == GST_FLOW_OK)
    return;

  /* Upstream may have sent all it has, and so never hear of this. */
  if (flow == GST_FLOW_NOT_LINKED || flow == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR (GST_PAD_PARENT (relay->srcpad), flow);
  if (flow == GST_FLOW_EOS)
    gst_pad_push_event (relay->srcpad, gst_event_new_eos ());
  g_mutex_lock (&relay->lock);
  /* An error has been posted; upstream is to stop without adding a vaguer one. */
  if (relay->flow == GST_FLOW_OK)
    relay->flow = flow == GST_FLOW_EOS ? flow : GST_FLOW_FLUSHING;
  g_cond_broadcast (&relay->changed);
  g_mutex_unlock (&relay->lock);
  gst_pad_pause_task (relay->srcpad);
}

static GstFlowReturn
give_item (GstFaceRelay *relay, gpointer item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);

  while (relay->flow == GST_FLOW_OK && relay->items.length >= relay->capacity)
    g_cond_wait (&relay->changed, &relay->lock);
  if (relay->flow == GST_FLOW_OK) {
    g_queue_push_tail (&relay->items, item);
    g_cond_broadcast (&relay->changed);
  } else {
    gst_mini_object_unref (item);
  }
  return relay->flow;
}

static GstFlowReturn
sink_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  return give_item (relay_of (pad), buffer);
}

static gboolean
start (GstFaceRelay *relay, gboolean keep_sticky)
{
  g_mutex_lock (&relay->lock);
  drop_items (relay, keep_sticky);
  relay->flow = GST_FLOW_OK;
  relay->n_starved = MAX_STARVED_CALLS;
  relay->has_pushed = FALSE;
  g_mutex_unlock (&relay->lock);
  return gst_pad_start_task (relay->srcpad, loop, relay, NULL);
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstFaceRelay *relay = relay_of (pad);
  gboolean result;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      result = gst_pad_push_event (relay->srcpad, event);
      set_flow (relay, GST_FLOW_FLUSHING);
      gst_pad_pause_task (relay->srcpad);
      return result;
    case GST_EVENT_FLUSH_STOP:
      set_flow (relay, GST_FLOW_FLUSHING);
      gst_pad_pause_task (relay->srcpad);
      result = gst_pad_push_event (relay->srcpad, event);
      relay->handlers->flushed (GST_ELEMENT (parent));
      return gst_pad_is_active (relay->srcpad) && start (relay, TRUE) && result;
    default:
      if (!GST_EVENT_IS_SERIALIZED (event))
        return gst_pad_event_default (pad, parent, event);
      /* Refusing a sticky event would be taken for an error; the next buffer tells the flow. */
      result = GST_EVENT_IS_STICKY (event);
      return give_item (relay, event) == GST_FLOW_OK || result;
  }
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstFaceRelay *relay = relay_of (pad);
  if (!GST_QUERY_IS_SERIALIZED (query))
    return gst_pad_query_default (pad, parent, query);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  relay->is_query_pending = TRUE;
  relay->query_result = FALSE;
  g_queue_push_tail (&relay->items, query);
  g_cond_broadcast (&relay->changed);
  while (relay->is_query_pending && (relay->flow == GST_FLOW_OK || relay->is_query_running))
    g_cond_wait (&relay->changed, &relay->lock);
  g_queue_remove (&relay->items, query);
  return relay->query_result;
}

static gboolean
src_activate_mode (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstFaceRelay *relay = relay_of (pad);

  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (active) {
    relay->was_jammed = FALSE;
    return start (relay, FALSE);
  }
  set_flow (relay, GST_FLOW_FLUSHING);
  gboolean result = gst_pad_stop_task (pad);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  drop_items (relay, FALSE);
  return result;
}

GstFaceRelay *
gst_face_relay_new (GstPad *sinkpad, GstPad *srcpad, const GstFaceRelayHandlers *handlers)
{
  GstFaceRelay *relay = g_new (GstFaceRelay, 1);

  *relay = (GstFaceRelay){ .sinkpad = sinkpad,
    .srcpad = srcpad,
    .handlers = handlers,
    .capacity = 1,
    .patience = GST_SECOND,
    .flow = GST_FLOW_FLUSHING };
  g_mutex_init (&relay->lock);
  g_cond_init (&relay->changed);
  gst_pad_set_element_private (sinkpad, relay);
  gst_pad_set_element_private (srcpad, relay);
  gst_pad_set_chain_function (sinkpad, sink_chain);
  gst_pad_set_event_function (sinkpad, sink_event);
  gst_pad_set_query_function (sinkpad, sink_query);
  gst_pad_set_activatemode_function (srcpad, src_activate_mode);
  return relay;
}

void
gst_face_relay_free (GstFaceRelay *relay)
{
  drop_items (relay, FALSE);
  g_cond_clear (&relay->changed);
  g_mutex_clear (&relay->lock);
  g_free (relay);
}

void
gst_face_relay_configure (GstFaceRelay *relay, guint capacity, GstClockTime patience)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  relay->capacity = capacity;
  relay->patience = patience;
  g_cond_broadcast (&relay->changed);
}

GstFlowReturn
gst_face_relay_push (GstFaceRelay *relay, GstBuffer *buffer)
{
  relay->has_pushed = TRUE;
  relay->n_starved = 0;
  return gst_pad_push (relay->srcpad, buffer);
}

/* Whether the pipeline that @element is in still waits for a sink to preroll. */
static gboolean
is_pipeline_prerolling (GstElement *element)
{
  g_autoptr (GstObject) top = gst_object_ref (element);

  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  return gst_element_get_state (GST_ELEMENT (top), NULL, NULL, 0) == GST_STATE_CHANGE_ASYNC;
}

gboolean
gst_face_relay_unblock (GstFaceRelay *relay, GstBuffer *first)
{
  GstElement *element = GST_PAD_PARENT (relay->srcpad);

  if (relay->was_jammed || !is_pipeline_prerolling (element))
    return !relay->was_jammed;

  /* A gap is enough for a sink: at the start, at a pause, or after a flushing seek. */
  if (relay->n_starved == 1 && GST_BUFFER_PTS_IS_VALID (first)) {
    gst_pad_push_event (relay->srcpad, gst_event_new_gap (GST_BUFFER_PTS (first), 0));
    return TRUE;
  }
  if (!relay->has_pushed) {
    relay->was_jammed = TRUE;
    GST_ELEMENT_WARNING (element, STREAM, FAILED,
        ("No more frames come while this element holds some back. If another branch of a tee joins "
         "this one again, give that branch's queue max-size-bytes=0 max-size-time=0"),
        (NULL));
  }
  return !relay->was_jammed;
}

guint
gst_face_relay_backlog (GstFaceRelay *relay)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&relay->lock);
  return relay->items.length;
}
