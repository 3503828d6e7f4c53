/* Helpers for sorting and for arrays. */
#pragma once

#include <glib.h>

/* -1, 0 or 1, for comparison functions. */
#define FC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define fc_array_new(type) g_array_new (FALSE, TRUE, sizeof (type))
#define fc_array_at(array, type, index) (&g_array_index (array, type, index))
#define fc_array_last(array, type) ((type *) fc_array_last_of_size (array, sizeof (type)))

/* A function, so that the macro evaluates its array once. */
static inline gpointer
fc_array_last_of_size (const GArray *array, gsize element_size)
{
  return array->data + (array->len - 1) * element_size;
}

/* The indices below @count, from the greatest of @values to the least; equal ones keep their
 * order. The caller frees the result. */
guint *fc_order_descending (const float *values, guint count);

/* Reorders @values. 0 for none. */
float fc_quantile (float *values, gsize count, double share);
