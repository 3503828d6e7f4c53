/* The two things that we take from OpenCV, which has no C API. No exception gets out. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct FcCascade FcCascade;

/* NULL if @path is not a cascade. One thread at a time may use it. */
FcCascade *fc_cascade_new (const char *path);
void fc_cascade_free (FcCascade *cascade);

typedef void (*FcCascadeHitFunc) (int x, int y, int side, int votes, gpointer context);

/* Calls @hit for each face of at least @min_side pixels in tight BGR @pixels. */
gboolean fc_cascade_detect (FcCascade *cascade, const guint8 *pixels, int width, int height,
    int min_side, FcCascadeHitFunc hit, gpointer context);

/* Bilinear, between square tight BGR pictures. @to_source takes an output pixel's (x, y, 1) to
 * the input pixel, with pixel centres on whole numbers. */
void fc_warp_affine (
    const guint8 *in, int in_side, guint8 *out, int out_side, const double to_source[6]);

G_END_DECLS
