/* The boxes around faces, and the names or track numbers beside them. */
#pragma once

#include "paint/canvas.h"
#include "paint/mark.h"

typedef struct FcLabels FcLabels;

FcLabels *fc_labels_new (void);
void fc_labels_free (FcLabels *labels);

/* 0xRRGGBB for a person's id or a track's number; light enough for black text. */
guint32 fc_label_colour (guint64 number);

/* Appends to @decals those for @marks, so that they stand upright when @image is shown. Their
 * pictures last until the next call. */
void fc_labels_draw (
    FcLabels *labels, const FcImage *image, const GArray *marks, gboolean has_text, GArray *decals);
