#include "report/timecode.h"

#define FALLBACK_RATE 25000
#define MAX_RATE 120000

static gint64
nominal_rate (FcTimebase base)
{
  return CLAMP ((base.rate + 500) / 1000, 1, MAX_RATE / 1000);
}

static gboolean
is_ntsc (FcTimebase base)
{
  return ABS (base.rate - nominal_rate (base) * 1000000 / 1001) <= 1;
}

FcTimebase
fc_timebase_of (const FcSource *source)
{
  for (guint i = 0; i < source->marks->len; i++) {
    const FcClockMark *mark = &g_array_index (source->marks, FcClockMark, i);
    if (mark->timecode != FC_NO_CLOCK)
      return (FcTimebase){ CLAMP (mark->timecode_rate, 1000, MAX_RATE), mark->drop_frame };
  }
  gint64 rate = source->rate_denominator > 0
      ? 1000 * (gint64) source->rate_numerator / source->rate_denominator
      : 0;
  FcTimebase base = { rate >= 1000 && rate <= MAX_RATE ? (int) rate : FALLBACK_RATE, FALSE };
  if (!is_ntsc (base))
    base.rate = (int) nominal_rate (base) * 1000;
  base.drop_frame = is_ntsc (base) && nominal_rate (base) % 30 == 0;
  return base;
}

gint64
fc_timebase_frames (FcTimebase base, FcTime time)
{
  return llrint (fc_seconds (time) * (double) nominal_rate (base) / (is_ntsc (base) ? 1.001 : 1));
}

char *
fc_timecode_format (FcTimebase base, gint64 frames, char text[FC_TIMECODE_SIZE])
{
  /* Drop-frame skips the first labels of each minute but every tenth. */
  gint64 rate = nominal_rate (base), dropped = base.drop_frame ? rate / 15 : 0;
  gint64 per_minute = 60 * rate - dropped, per_ten = 10 * per_minute + dropped,
         per_day = 144 * per_ten;

  frames = (frames % per_day + per_day) % per_day;
  frames += dropped * (9 * (frames / per_ten) + MAX (frames % per_ten - dropped, 0) / per_minute);
  int seconds = (int) (frames / rate);
  g_snprintf (text, FC_TIMECODE_SIZE, "%02d:%02d:%02d%c%02d", seconds / 3600, seconds / 60 % 60,
      seconds % 60, base.drop_frame ? ';' : ':', (int) (frames % rate));
  return text;
}

gint64
fc_source_timecode (const FcSource *source, FcTimebase base, gint64 frame, FcTime time)
{
  const FcClockMark *mark = fc_source_mark_at (source, frame);
  if (!mark || mark->timecode == FC_NO_CLOCK)
    return fc_timebase_frames (base, time);
  gint64 at_mark = mark->timecode_rate == base.rate
      ? mark->timecode
      : mark->timecode * base.rate / MAX (mark->timecode_rate, 1);
  return at_mark + fc_timebase_frames (base, time - mark->time);
}

char *
fc_source_wall_clock (const FcSource *source, gint64 frame, FcTime time)
{
  const FcClockMark *mark = fc_source_mark_at (source, frame);
  if (!mark || mark->wall_clock == FC_NO_CLOCK)
    return NULL;
  gint64 milliseconds = mark->wall_clock / 1000 + fc_milliseconds (time - mark->time);
  g_autoptr (GDateTime) moment = g_date_time_new_from_unix_utc (milliseconds / 1000);
  g_autofree char *seconds = moment ? g_date_time_format (moment, "%FT%T") : NULL;
  return seconds ? g_strdup_printf ("%s.%03dZ", seconds, (int) (milliseconds % 1000)) : NULL;
}
