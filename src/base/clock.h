/* Times are nanoseconds, as in GStreamer, but signed, so that they can be subtracted. */
#pragma once

#include <glib.h>

typedef gint64 FcTime;

#define FC_SECOND G_GINT64_CONSTANT (1000000000)
#define FC_MILLISECOND G_GINT64_CONSTANT (1000000)

static inline double
fc_seconds (FcTime time)
{
  return (double) time / FC_SECOND;
}

/* Rounded to the nearest. */
static inline gint64
fc_milliseconds (FcTime time)
{
  return time / FC_MILLISECOND + time % FC_MILLISECOND / (FC_MILLISECOND / 2);
}
