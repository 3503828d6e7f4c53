#include "pacer.h"

#define LOAD_MEMORY GST_SECOND
#define MAX_HASTE 16
/* A backlog alone is no reason: a sink that waits for the clock causes one too. */
#define BUSY_LOAD 0.5
#define IDLE_LOAD 0.2
#define BEHIND_FRAMES 3
#define HURRY_AFTER (GST_SECOND / 2)
#define RELAX_AFTER (5 * GST_SECOND)
#define FULL_QUALITY 1000000

gboolean
gst_face_pacer_note (GstFacePacer *pacer, GstClockTime work, GstClockTime duration, guint backlog)
{
  guint before = pacer->haste = MAX (pacer->haste, 1);

  pacer->n_frames++;
  pacer->since_change += duration;
  pacer->load += ((double) work / (double) duration - pacer->load) *
      (double) MIN (duration, LOAD_MEMORY) / LOAD_MEMORY;
  if (pacer->load > BUSY_LOAD && backlog >= BEHIND_FRAMES && pacer->since_change > HURRY_AFTER)
    pacer->haste = MIN (2 * before, MAX_HASTE);
  else if (pacer->load < IDLE_LOAD && pacer->since_change > RELAX_AFTER)
    pacer->haste = MAX (before / 2, 1);
  if (pacer->haste != before)
    pacer->since_change = 0;
  return pacer->haste != before;
}

GstMessage *
gst_face_pacer_message (const GstFacePacer *pacer, GstElement *element, const GstSegment *segment,
    GstBuffer *buffer, guint backlog)
{
  GstClockTime stamp = GST_BUFFER_PTS (buffer), duration = GST_BUFFER_DURATION (buffer);
  GstMessage *message = gst_message_new_qos (GST_OBJECT (element), TRUE,
      gst_segment_to_running_time (segment, segment->format, stamp),
      gst_segment_to_stream_time (segment, segment->format, stamp), stamp, duration);

  gst_message_set_qos_values (message,
      GST_CLOCK_TIME_IS_VALID (duration) ? (gint64) (backlog * duration) : 0, pacer->load,
      (gint) (FULL_QUALITY / pacer->haste));
  gst_message_set_qos_stats (message, GST_FORMAT_BUFFERS, pacer->n_frames, 0);
  return message;
}
