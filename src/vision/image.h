/* A view of a frame in the decoder's own memory and format. It owns nothing.
 *
 * There are two coordinate systems. "Buffer" pixels are as stored. "Upright" pixels are as a
 * viewer sees them: one view only, rotated, and square. All algorithms work in upright pixels. */
#pragma once

#include "base/box.h"

typedef struct {
  const guint8 *data; /* the first sample */
  int stride_bytes;   /* from row to row */
  int step_bytes;     /* from sample to sample */
  int x_shift;        /* log2 of the subsampling; one field of two is a y_shift of 1 */
  int y_shift;
  int rows;
} FcComponent;

typedef enum {
  FC_PACKING_BYTES,
  FC_PACKING_WORDS, /* 16 bits, in the machine's order */
  FC_PACKING_V210,
} FcPacking;

typedef enum {
  FC_COLOURS_YUV,
  FC_COLOURS_RGB,
  FC_COLOURS_GRAY,
} FcColours;

typedef enum {
  FC_TRANSFER_SDR,
  FC_TRANSFER_PQ,
  FC_TRANSFER_HLG,
} FcTransfer;

typedef struct {
  FcPacking packing;
  int bits; /* the highest bit in use, counted from 1: 16 for P010 */
  FcColours colours;
  float red_weight, blue_weight; /* Kr and Kb of the YUV matrix */
  gboolean full_range;
  FcTransfer transfer;
} FcPixelFormat;

/* From buffer to upright: swap the axes first, then mirror. */
typedef enum {
  FC_ORIENTATION_UPRIGHT = 0,
  FC_ORIENTATION_TRANSPOSE = 1 << 0,
  FC_ORIENTATION_MIRROR_X = 1 << 1,
  FC_ORIENTATION_MIRROR_Y = 1 << 2,
} FcOrientation;

typedef struct {
  FcPixelFormat format;
  FcComponent components[3]; /* Y, U, V; or R, G, B; or Y alone */
  int width, height;         /* of the whole buffer */
  FcBox area;                /* the part to look at, in buffer pixels */
  FcOrientation orientation;
  float pixel_aspect; /* a buffer pixel's width over its height */
} FcImage;

/* The whole view, in upright pixels; its origin is 0, 0. */
FcBox fc_image_bounds (const FcImage *image);

/* The buffer pixels under the upright @box. Not clipped. */
FcBox fc_image_to_buffer (const FcImage *image, FcBox box);

/* The inverse of fc_image_to_buffer(). */
FcBox fc_image_to_upright (const FcImage *image, FcBox box);

/* A view of tightly packed BGR @pixels. */
FcImage fc_image_of_bgr (const guint8 *pixels, int width, int height);
