#include "clocks.h"

#include "report/timecode.h"

#include <gst/video/video.h>

#define NTP_TO_UNIX_SECONDS G_GINT64_CONSTANT (2208988800)
/* Arrival times jitter; a clock that is further off than this has jumped or drifted. */
#define WALL_CLOCK_TOLERANCE_US G_USEC_PER_SEC

static gint64
reference_clock (GstBuffer *buffer)
{
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (
                           buffer, &state, GST_REFERENCE_TIMESTAMP_META_API_TYPE));) {
    const GstReferenceTimestampMeta *stamp = (GstReferenceTimestampMeta *) meta;
    const GstStructure *kind =
        gst_caps_get_size (stamp->reference) ? gst_caps_get_structure (stamp->reference, 0) : NULL;
    gint64 microseconds = (gint64) GST_TIME_AS_USECONDS (stamp->timestamp);
    if (kind && gst_structure_has_name (kind, "timestamp/x-unix"))
      return microseconds;
    if (kind && gst_structure_has_name (kind, "timestamp/x-ntp") &&
        microseconds > NTP_TO_UNIX_SECONDS * G_USEC_PER_SEC)
      return microseconds - NTP_TO_UNIX_SECONDS * G_USEC_PER_SEC;
  }
  return FC_NO_CLOCK;
}

/* Some streams stamp only their key frames, so a frame without a clock keeps the mark's. */
gboolean
gst_face_update_clock_mark (
    FcClockMark *mark, GstBuffer *buffer, const FcRecord *record, gint64 arrival)
{
  GstVideoTimeCodeMeta *meta = gst_buffer_get_video_time_code_meta (buffer);
  FcClockMark now = { record->frame, record->time, FC_NO_CLOCK, 0, FALSE, FC_NO_CLOCK };
  gint64 wall_clock = reference_clock (buffer);
  gboolean has_changed = FALSE;

  if (mark->frame >= 0 && mark->wall_clock != FC_NO_CLOCK)
    now.wall_clock = mark->wall_clock + (now.time - mark->time) / 1000;
  if (mark->frame >= 0 && mark->timecode != FC_NO_CLOCK) {
    now.timecode_rate = mark->timecode_rate;
    now.drop_frame = mark->drop_frame;
    now.timecode = mark->timecode +
        fc_timebase_frames (
            (FcTimebase){ now.timecode_rate, now.drop_frame }, now.time - mark->time);
  }

  if (meta && meta->tc.config.fps_n > 0 && gst_video_time_code_is_valid (&meta->tc)) {
    gint64 timecode = (gint64) gst_video_time_code_frames_since_daily_jam (&meta->tc);
    has_changed = timecode != now.timecode;
    now.timecode = timecode;
    now.timecode_rate = (int) (1000 * (gint64) meta->tc.config.fps_n / meta->tc.config.fps_d);
    now.drop_frame = (meta->tc.config.flags & GST_VIDEO_TIME_CODE_FLAGS_DROP_FRAME) != 0;
  }
  wall_clock = wall_clock != FC_NO_CLOCK ? wall_clock : arrival;
  if (wall_clock != FC_NO_CLOCK && ABS (wall_clock - now.wall_clock) > WALL_CLOCK_TOLERANCE_US) {
    now.wall_clock = wall_clock;
    has_changed = TRUE;
  }
  if (has_changed)
    *mark = now;
  return has_changed;
}
