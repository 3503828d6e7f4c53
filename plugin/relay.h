/* A bounded queue from an element's sink pad to a thread of its own, so that the decoder goes on
 * while the element works. It takes over the sink pad's data flow, flushing and activation. */
#pragma once

#include "elements.h"

/* All but flushed() are called on the relay's thread, in stream order. */
typedef struct {
  GstFlowReturn (*buffer) (GstElement *element, GstBuffer *buffer); /* takes it */
  GstFlowReturn (*event) (GstElement *element, GstEvent *event);    /* a serialised one; takes it */
  gboolean (*query) (GstElement *element, GstQuery *query);         /* a serialised one */
  GstFlowReturn (*starved) (GstElement *element); /* nothing has come for a while; twice at most */
  void (*flushed) (GstElement *element);          /* while the thread is paused */
} GstFaceRelayHandlers;

typedef struct GstFaceRelay GstFaceRelay;

GstFaceRelay *gst_face_relay_new (
    GstPad *sinkpad, GstPad *srcpad, const GstFaceRelayHandlers *handlers);
void gst_face_relay_free (GstFaceRelay *relay);

/* Sets how many items may wait, and how long nothing must come before starved(). Thread-safe. */
void gst_face_relay_configure (GstFaceRelay *relay, guint capacity, GstClockTime patience);

/* The next two are for an element that holds frames back, and belong on the relay's thread. */

/* Pushes @buffer downstream. */
GstFlowReturn gst_face_relay_push (GstFaceRelay *relay, GstBuffer *buffer);

/* For starved(), when @first is the oldest frame held. Behind a tee, no more come while another
 * branch's queue is full. If that branch waits for our sink to preroll, this lets it. If it waits
 * for the very frames held, this warns and returns FALSE: only holding fewer helps. */
gboolean gst_face_relay_unblock (GstFaceRelay *relay, GstBuffer *first);

/* How many items wait. Thread-safe. */
guint gst_face_relay_backlog (GstFaceRelay *relay);
