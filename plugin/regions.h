/* Faces in the metas that other plugins know: regions of interest, and analytics from 1.24 on. */
#pragma once

#include "elements.h"

/* Adds the faces in the writable @buffer's boxes meta. */
void gst_face_export_regions (GstBuffer *buffer);

/* Takes back what the above added, and leaves other elements' regions. Returns whether there was
 * any. */
gboolean gst_face_withdraw_regions (GstBuffer *buffer);

/* An FcDetection, with a box only, for each region of type "face". The caller frees the array. */
GArray *gst_face_import_regions (GstBuffer *buffer, int width, int height);
