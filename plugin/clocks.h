/* Notes where a stream's timecode and wall clock stand against its stream time. */
#pragma once

#include "elements.h"
#include "store/runs.h"

/* Returns whether @buffer's clocks differ from what @mark, the latest, foretells; if so it is
 * updated. @mark starts with a frame of -1. @arrival is the wall clock to use, in microseconds,
 * if the buffer has none; FC_NO_CLOCK for a file. */
gboolean gst_face_update_clock_mark (
    FcClockMark *mark, GstBuffer *buffer, const FcRecord *record, gint64 arrival);
