/* GStreamer's video frames as the algorithms see them. */
#pragma once

#include "elements.h"
#include "track/packing.h"

#include <gst/video/video.h>

/* Every raw format that gst_face_image_of_frame() reads. The caller owns the caps. */
GstCaps *gst_face_readable_caps (void);

/* Valid while @frame is mapped. */
FcImage gst_face_image_of_frame (const GstVideoFrame *frame, FcOrientation orientation);

/* Sets @orientation if @tags have one. */
void gst_face_read_orientation (const GstTagList *tags, FcOrientation *orientation);

/* The packing that the caps declare, or FC_LAYOUT_AUTO. Sets @is_right_first. */
FcLayout gst_face_layout_of_caps (
    const GstVideoInfo *info, const FcImage *image, gboolean *is_right_first);
