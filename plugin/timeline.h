/* Gives every frame a stream time and a duration, whatever its timestamps lack or do. */
#pragma once

#include "elements.h"
#include "track/reel.h"

#include <gst/video/video.h>

typedef struct {
  GstSegment segment;
  gboolean is_new_segment;
  gboolean has_last;
  FcTime last_time, last_duration;
  FcTime last_stamp; /* what its timestamp said, with the offset; times rise though these may not */
  FcTime offset;     /* added since the timestamps fell back inside this segment */
} GstFaceTimeline;

void gst_face_timeline_init (GstFaceTimeline *timeline);
void gst_face_timeline_set_segment (GstFaceTimeline *timeline, const GstSegment *segment);

/* One frame at the caps' rate, or at 25 a second if they have none. */
FcTime gst_face_nominal_duration (const GstVideoInfo *info);

/* Sets @frame's time, duration and after_break for the next @buffer. */
void gst_face_timeline_place (
    GstFaceTimeline *timeline, GstBuffer *buffer, const GstVideoInfo *info, FcFrame *frame);
