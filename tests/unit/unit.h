/* What the tests of src/ share. All chance comes from fixed seeds. */
#pragma once

#include "base/order.h"
#include "cluster/matrix.h"

#include <math.h>

#define ADD_TEST(function) g_test_add_func ("/" #function, function)

static inline guint
below (GRand *random, guint limit)
{
  return (guint) g_rand_int_range (random, 0, (gint32) limit);
}

static inline float
between (GRand *random, double low, double high)
{
  return (float) g_rand_double_range (random, low, high);
}

/* Rows of length 1, in random directions. */
static inline FcMatrix *
random_directions (GRand *random, guint rows, guint columns)
{
  FcMatrix *matrix = fc_matrix_new (rows, columns);
  for (guint i = 0; i < rows * columns; i++)
    matrix->values[i] = between (random, -1, 1);
  fc_matrix_normalise_rows (matrix);
  return matrix;
}

/* Whether two labellings group the items alike, whatever they call the groups. */
static inline gboolean
is_same_partition (const guint *a, const guint *b, guint count)
{
  for (guint i = 0; i < count; i++)
    for (guint j = 0; j < i; j++)
      if ((a[i] == a[j]) != (b[i] == b[j]))
        return FALSE;
  return TRUE;
}
