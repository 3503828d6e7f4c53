/* How much of its source a run has seen, and whether that is all of it. */
#pragma once

#include "elements.h"

typedef struct {
  gboolean has_frames;
  gboolean was_flushed;        /* at any time */
  gboolean was_broken;         /* by a flush after the first frame */
  FcTime first_time, end_time; /* of the frames */
  FcTime gap_end;              /* a demuxer sends gaps while the sound outlasts the picture */
} GstFaceExtent;

void gst_face_extent_add_frame (GstFaceExtent *extent, const FcRecord *record);
void gst_face_extent_add_event (GstFaceExtent *extent, GstEvent *event, const GstSegment *segment);

/* At EOS, of a source that says it has @length. These two allow for containers that overstate it.
 * The first is whether the video stopped before the end of @segment. */
gboolean gst_face_extent_broke_off (
    const GstFaceExtent *extent, const GstSegment *segment, FcTime length);
gboolean gst_face_extent_is_whole (
    const GstFaceExtent *extent, const GstSegment *segment, FcTime length);
