#include "base/order.h"

static gint
compare_by_value (gconstpointer a, gconstpointer b, gpointer data)
{
  const float *values = data;
  return FC_COMPARE (values[*(const guint *) b], values[*(const guint *) a]);
}

guint *
fc_order_descending (const float *values, guint count)
{
  guint *order = g_new (guint, count + 1);
  for (guint i = 0; i < count; i++)
    order[i] = i;
  g_qsort_with_data (order, (gint) count, sizeof *order, compare_by_value, (gpointer) values);
  return order;
}

static int
compare_floats (const void *a, const void *b)
{
  return FC_COMPARE (*(const float *) a, *(const float *) b);
}

float
fc_quantile (float *values, gsize count, double share)
{
  if (count == 0)
    return 0;
  qsort (values, count, sizeof *values, compare_floats);
  return values[(gsize) (share * (double) (count - 1) + 0.5)];
}
