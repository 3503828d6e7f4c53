/* The inner loops of resampling. Each has a plain C version, and a vector one with the same
 * result to the bit. Samples between them are 8.8 fixed point; weights sum to FC_WEIGHT_ONE. */
#pragma once

#include <glib.h>

#define FC_MAX_TAPS 4
#define FC_WEIGHT_ONE 256
#define FC_MATRIX_BITS 12
#define FC_LINE_SLACK 8

/* Rows are B, G, R; columns are the three components (8.8) and a constant. */
typedef struct {
  gint32 terms[3][4];
} FcColourMatrix;

typedef struct {
  /* Down the columns: a weighted sum of @n_taps rows of @count samples. */
  void (*blend_bytes) (
      guint16 *out, const guint8 *const *rows, const gint32 *weights, int n_taps, int count);
  void (*blend_words) (guint16 *out, const guint8 *const *rows, const gint32 *weights, int n_taps,
      int count, int bits);
  /* Along the row. @offsets and @weights hold @count entries for each tap in turn, and a tap's
   * offsets never fall. @line must be readable FC_LINE_SLACK samples past the greatest. */
  void (*gather) (gint32 *out, const guint16 *line, const gint32 *offsets, const gint32 *weights,
      int n_taps, int count);
  void (*to_bgr) (guint8 *out, const gint32 *first, const gint32 *second, const gint32 *third,
      const FcColourMatrix *matrix, int count);
  void (*to_floats) (float *out, const guint8 *bytes, gsize count); /* for a network */
} FcKernels;

extern const FcKernels fc_kernels_plain;

/* The fastest that this processor runs. */
const FcKernels *fc_kernels (void);
