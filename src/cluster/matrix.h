/* A dense matrix of floats, row by row, and the BLAS calls on it. */
#pragma once

#include <glib.h>

typedef struct {
  guint rows, columns;
  float values[];
} FcMatrix;

/* All zero. */
FcMatrix *fc_matrix_new (guint rows, guint columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcMatrix, g_free)

static inline float *
fc_matrix_row (const FcMatrix *matrix, guint row)
{
  return (float *) matrix->values + (gsize) row * matrix->columns;
}

FcMatrix *fc_matrix_copy (const FcMatrix *matrix);
FcMatrix *fc_matrix_select_rows (const FcMatrix *matrix, const guint *rows, guint count);
void fc_matrix_normalise_rows (FcMatrix *matrix);

/* @a times @b, on all cores. */
FcMatrix *fc_matrix_multiply (const FcMatrix *a, const FcMatrix *b);
/* The transpose of @a times @b, on all cores. */
FcMatrix *fc_matrix_inner (const FcMatrix *a, const FcMatrix *b);

float fc_dot (const float *a, const float *b, guint count);
/* @sum += @factor * @vector */
void fc_add_scaled (float *sum, float factor, const float *vector, guint count);
void fc_scale (float *vector, float factor, guint count);
/* Returns the length that it had. A zero vector stays so. */
float fc_normalise (float *vector, guint count);

/* Keeps OpenBLAS on the calling thread, for the whole process. Its own threads would spin beside
 * the decoder, and their number would change the rounding; we share out fixed blocks instead. */
void fc_blas_use_one_thread (void);
