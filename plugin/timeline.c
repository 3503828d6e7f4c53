#include "timeline.h"

/* Frames may be lost for this long, or for four frames' time, without breaking a track. */
#define MAX_GAP (FC_SECOND / 2)
/* Seventy years, which leaves room for sums. */
#define MAX_TIME (G_MAXINT64 / 4)
#define MAX_DURATION (3600 * FC_SECOND)

void
gst_face_timeline_init (GstFaceTimeline *timeline)
{
  *timeline = (GstFaceTimeline){ 0 };
  gst_segment_init (&timeline->segment, GST_FORMAT_TIME);
}

void
gst_face_timeline_set_segment (GstFaceTimeline *timeline, const GstSegment *segment)
{
  if (gst_segment_is_equal (segment, &timeline->segment) && timeline->has_last &&
      timeline->offset != 0)
    return;
  timeline->segment = *segment;
  timeline->is_new_segment = TRUE;
  timeline->offset = 0;
  /* After a seek, frames without timestamps count from where it landed. */
  if (!timeline->has_last && segment->format == GST_FORMAT_TIME && segment->time < MAX_TIME)
    timeline->last_stamp = (FcTime) segment->time;
}

FcTime
gst_face_nominal_duration (const GstVideoInfo *info)
{
  return info->fps_n > 0 ? CLAMP (FC_SECOND * info->fps_d / info->fps_n, 1, MAX_DURATION)
                         : FC_SECOND / 25;
}

/* Negative if @buffer has none. Raw frames are not clipped to the segment, and those outside it
 * have a time all the same. */
static FcTime
stream_time (const GstSegment *segment, GstBuffer *buffer)
{
  guint64 time = 0;
  int sign = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time_full (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer), &time)
      : 0;
  return sign == 0 || time >= MAX_TIME ? -1 : sign < 0 ? 0 : (FcTime) time;
}

/* How far on to put a frame whose timestamp has not passed the last frame's time. Decoders repeat
 * one timestamp for as long as the stream's own run backwards, and those frames take their time all
 * the same; but one that is merely out of order must not push the rest along. */
static FcTime
step_when_behind (const GstFaceTimeline *timeline, FcTime stamp)
{
  FcTime step =
      stamp == timeline->last_stamp ? timeline->last_duration : stamp - timeline->last_stamp;
  return MIN (MAX (step, FC_MILLISECOND), timeline->last_duration);
}

void
gst_face_timeline_place (
    GstFaceTimeline *timeline, GstBuffer *buffer, const GstVideoInfo *info, FcFrame *frame)
{
  FcTime stamp = stream_time (&timeline->segment, buffer);
  GstClockTime duration = GST_BUFFER_DURATION (buffer);
  FcTime expected = timeline->last_stamp + timeline->last_duration;
  FcTime tolerance = MAX (MAX_GAP, 4 * timeline->last_duration);

  frame->time = stamp = stamp >= 0 ? stamp + timeline->offset : expected;
  frame->after_break = !timeline->has_last || ABS (stamp - expected) > tolerance;
  if (timeline->has_last && stamp <= timeline->last_time) {
    if (timeline->is_new_segment && stamp < timeline->last_stamp) { /* a seek may go back */
      frame->after_break = TRUE;
    } else if (frame->after_break) {
      /* A counter has wrapped or an encoder has restarted, and the programme goes on. */
      frame->time = timeline->last_time + timeline->last_duration;
      timeline->offset += frame->time - stamp;
      stamp = frame->time;
    } else {
      frame->time = timeline->last_time + step_when_behind (timeline, stamp);
    }
  }
  frame->duration = duration > 0 && duration < MAX_DURATION ? (FcTime) duration
                                                            : gst_face_nominal_duration (info);

  timeline->has_last = TRUE;
  timeline->is_new_segment = FALSE;
  timeline->last_stamp = stamp;
  timeline->last_time = frame->time;
  timeline->last_duration = frame->duration;
}
