#include "extent.h"

/* Matroska's gaps stay this far behind the sound. */
#define GAP_LAG (3 * FC_SECOND)

/* A container's length may be a guess. */
static FcTime
tolerance (FcTime length)
{
  return FC_SECOND / 2 + length / 50;
}

void
gst_face_extent_add_frame (GstFaceExtent *extent, const FcRecord *record)
{
  if (!extent->has_frames)
    extent->first_time = record->time;
  extent->has_frames = TRUE;
  extent->end_time = MAX (extent->end_time, record->time + record->duration);
}

/* @fallback if @position has none. */
static FcTime
stream_time (const GstSegment *segment, GstClockTime position, FcTime fallback)
{
  GstClockTime time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, position)
      : GST_CLOCK_TIME_NONE;
  return time < G_MAXINT64 / 2 ? (FcTime) time : fallback;
}

void
gst_face_extent_add_event (GstFaceExtent *extent, GstEvent *event, const GstSegment *segment)
{
  GstClockTime start, duration;

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    extent->was_flushed = TRUE;
    extent->was_broken = extent->has_frames;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_GAP) {
    gst_event_parse_gap (event, &start, &duration);
    start += GST_CLOCK_TIME_IS_VALID (duration) ? duration : 0;
    extent->gap_end = MAX (extent->gap_end, stream_time (segment, start, 0));
  }
}

gboolean
gst_face_extent_broke_off (const GstFaceExtent *extent, const GstSegment *segment, FcTime length)
{
  /* Matroska counts its length from a timestamp of zero, wherever the first one lies. */
  FcTime end =
      MIN (stream_time (segment, segment->stop, length), stream_time (segment, length, length));
  FcTime reached =
      extent->gap_end > extent->end_time ? extent->gap_end + GAP_LAG : extent->end_time;
  return reached < MIN (end, length) - tolerance (length);
}

gboolean
gst_face_extent_is_whole (const GstFaceExtent *extent, const GstSegment *segment, FcTime length)
{
  /* Without a seek, the segment is the video track's own. After one, it may be any part. */
  return extent->was_flushed
      ? !extent->was_broken && extent->end_time - extent->first_time >= length - tolerance (length)
      : !gst_face_extent_broke_off (extent, segment, length);
}
