/* Decides how much less to look at a live source that comes faster than it can be looked at. */
#pragma once

#include "elements.h"

typedef struct {
  double load; /* the recent share of real time spent on frames */
  guint haste; /* 1 is normal; see fc_tracker_set_haste() */
  GstClockTime since_change;
  guint64 n_frames;
} GstFacePacer;

/* Notes a frame of @duration that took @work, with @backlog frames waiting behind it. Returns
 * whether the haste has changed. */
gboolean gst_face_pacer_note (
    GstFacePacer *pacer, GstClockTime work, GstClockTime duration, guint backlog);

/* The QoS message for the haste at @buffer. No frame is ever dropped; the quality falls. */
GstMessage *gst_face_pacer_message (const GstFacePacer *pacer, GstElement *element,
    const GstSegment *segment, GstBuffer *buffer, guint backlog);
