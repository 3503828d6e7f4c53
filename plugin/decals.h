/* The two ways by which an array of FcDecal gets onto a frame. */
#pragma once

#include "frames.h"
#include "paint/canvas.h"

/* All of the mapped @frame, with both its fields. */
FcImage gst_face_canvas_of_frame (const GstVideoFrame *frame, FcOrientation orientation);

/* Into the pixels of the writable @buffer. FALSE if they cannot be mapped. */
gboolean gst_face_burn_decals (GstBuffer *buffer, GstVideoInfo *info, const GArray *decals);

/* As an overlay composition on the writable @buffer, above any that it has. */
void gst_face_attach_decals (GstBuffer *buffer, const GArray *decals);

/* Sends @caps from @srcpad, with the overlay composition feature if @may_attach and downstream will
 * draw compositions. Returns whether it will. */
gboolean gst_face_negotiate_overlay (GstPad *srcpad, GstCaps *caps, gboolean may_attach);
