/* SMPTE timecode and wall-clock time, for the reports. */
#pragma once

#include "store/catalogue.h"

#define FC_TIMECODE_SIZE 16

typedef struct {
  int rate; /* thousandths of a frame a second */
  gboolean drop_frame;
} FcTimebase;

/* The source's own where it has timecode; else its frame rate, with drop-frame for NTSC's. */
FcTimebase fc_timebase_of (const FcSource *source);

/* Whole frames in @time, to the nearest. */
gint64 fc_timebase_frames (FcTimebase base, FcTime time);

/* HH:MM:SS:FF, with ; before the frames for drop-frame. It wraps at 24 hours. Returns @text. */
char *fc_timecode_format (FcTimebase base, gint64 frames, char text[FC_TIMECODE_SIZE]);

/* Frames since midnight, in @base, at @time in the stretch of the source that has @frame. Without
 * timecode in the stream, it counts from 00:00:00:00. */
gint64 fc_source_timecode (const FcSource *source, FcTimebase base, gint64 frame, FcTime time);

/* ISO 8601 in UTC, or NULL if the stream had no wall clock. The caller frees it. */
char *fc_source_wall_clock (const FcSource *source, gint64 frame, FcTime time);
