#include "cluster/matrix.h"

#include "base/parallel.h"

#include <cblas.h>
#include <math.h>

#define BLOCK_ROWS 128

void
fc_blas_use_one_thread (void)
{
  static gsize done;
  if (g_once_init_enter (&done)) {
    openblas_set_num_threads (1);
    g_once_init_leave (&done, 1);
  }
}

FcMatrix *
fc_matrix_new (guint rows, guint columns)
{
  FcMatrix *matrix = g_malloc0 (sizeof *matrix + (gsize) rows * columns * sizeof (float));
  matrix->rows = rows;
  matrix->columns = columns;
  return matrix;
}

FcMatrix *
fc_matrix_copy (const FcMatrix *matrix)
{
  return g_memdup2 (
      matrix, sizeof *matrix + (gsize) matrix->rows * matrix->columns * sizeof (float));
}

FcMatrix *
fc_matrix_select_rows (const FcMatrix *matrix, const guint *rows, guint count)
{
  FcMatrix *selected = fc_matrix_new (count, matrix->columns);
  for (guint i = 0; i < count; i++)
    memcpy (fc_matrix_row (selected, i), fc_matrix_row (matrix, rows[i]),
        matrix->columns * sizeof (float));
  return selected;
}

void
fc_matrix_normalise_rows (FcMatrix *matrix)
{
  for (guint i = 0; i < matrix->rows; i++)
    fc_normalise (fc_matrix_row (matrix, i), matrix->columns);
}

typedef struct {
  const FcMatrix *a, *b;
  gboolean transpose_a;
  FcMatrix *result;
} Product;

static void
multiply_block (guint block, gpointer data)
{
  const Product *product = data;
  const FcMatrix *a = product->a, *b = product->b;
  guint first = block * BLOCK_ROWS;

  cblas_sgemm (CblasRowMajor, product->transpose_a ? CblasTrans : CblasNoTrans, CblasNoTrans,
      (int) MIN (BLOCK_ROWS, product->result->rows - first), (int) b->columns, (int) b->rows, 1,
      product->transpose_a ? a->values + first : fc_matrix_row (a, first), (int) a->columns,
      b->values, (int) b->columns, 0, fc_matrix_row (product->result, first), (int) b->columns);
}

static FcMatrix *
multiply (const FcMatrix *a, gboolean transpose_a, const FcMatrix *b)
{
  Product product = { a, b, transpose_a,
    fc_matrix_new (transpose_a ? a->columns : a->rows, b->columns) };
  fc_parallel_for ((product.result->rows + BLOCK_ROWS - 1) / BLOCK_ROWS, multiply_block, &product);
  return product.result;
}

FcMatrix *
fc_matrix_multiply (const FcMatrix *a, const FcMatrix *b)
{
  return multiply (a, FALSE, b);
}

FcMatrix *
fc_matrix_inner (const FcMatrix *a, const FcMatrix *b)
{
  return multiply (a, TRUE, b);
}

float
fc_dot (const float *a, const float *b, guint count)
{
  return cblas_sdot ((int) count, a, 1, b, 1);
}

void
fc_add_scaled (float *sum, float factor, const float *vector, guint count)
{
  cblas_saxpy ((int) count, factor, vector, 1, sum, 1);
}

void
fc_scale (float *vector, float factor, guint count)
{
  cblas_sscal ((int) count, factor, vector, 1);
}

float
fc_normalise (float *vector, guint count)
{
  float length = sqrtf (fc_dot (vector, vector, count));
  if (length > 0)
    fc_scale (vector, 1 / length, count);
  return length;
}
