/* A bounded queue from an element's sink pad to a thread of its own, so that the decoder goes on
 * while the element works. It takes over the sink pad's data flow, flushing and activation. */
#pragma once

#include "elements.h"

/* All but flushed() are called on the relay's thread, in stream order. */
typedef struct {
  GstFlowReturn (*buffer) (GstElement *element, GstBuffer *buffer); /* takes it */
  GstFlowReturn (*event) (GstElement *element, GstEvent *event);    /* a serialised one; takes it */
  gboolean (*query) (GstElement *element, GstQuery *query);         /* a serialised one */
  GstFlowReturn (*starved) (GstElement *element); /* once, when nothing comes for a while */
  void (*flushed) (GstElement *element);          /* while the thread is paused */
} GstFaceRelayHandlers;

typedef struct GstFaceRelay GstFaceRelay;

#define GST_FACE_RELAY_STARVED_AFTER (700 * GST_MSECOND)

GstFaceRelay *gst_face_relay_new (
    GstPad *sinkpad, GstPad *srcpad, const GstFaceRelayHandlers *handlers);
void gst_face_relay_free (GstFaceRelay *relay);

/* How many items may wait, and how many do. Thread-safe. */
void gst_face_relay_set_capacity (GstFaceRelay *relay, guint capacity);
guint gst_face_relay_backlog (GstFaceRelay *relay);
