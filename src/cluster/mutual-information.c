#include "cluster/mutual-information.h"

#include "base/parallel.h"

#include <math.h>

#define N_SYMBOLS 256
/* Entropies are summed as integers, so that the order of the pixels cannot change them. */
#define FIXED_ONE 65536.0

typedef struct {
  const FcSymbolRows *rows;
  const guint *group_of;
  guint32 *growth;  /* (c + 1) log (c + 1) - c log c, by count */
  float *marginals; /* H (hue) + H (saturation), by row */
  FcMatrix *greatest;
} Comparison;

static const guint8 *
row_at (const FcSymbolRows *rows, guint row)
{
  return rows->symbols + (gsize) row * rows->length;
}

/* From the sum of c log c over a histogram of @total entries. */
static float
entropy (guint64 sum, guint total)
{
  return (float) (log (total) - (double) sum / FIXED_ONE / total);
}

static float
marginal_entropies (const Comparison *comparison, const guint8 *symbols)
{
  guint hues[16] = { 0 }, saturations[16] = { 0 }, length = comparison->rows->length;
  guint64 hue_sum = 0, saturation_sum = 0;
  for (guint i = 0; i < length; i++) {
    hue_sum += comparison->growth[hues[symbols[i] >> 4]++];
    saturation_sum += comparison->growth[saturations[symbols[i] & 15]++];
  }
  return entropy (hue_sum, length) + entropy (saturation_sum, length);
}

/* Compares @row with every row of a later group. */
static void
compare_row (const Comparison *comparison, guint row, guint16 *counts)
{
  const FcSymbolRows *rows = comparison->rows;
  const guint8 *own = row_at (rows, row);
  guint group = comparison->group_of[row], length = rows->length, n_seen = 0;
  g_autofree guint16 *offsets = g_new (guint16, length);
  guint16 place[N_SYMBOLS] = { 0 };

  /* A face has few colours. Numbering them densely keeps the joint histogram in the first cache. */
  for (guint i = 0; i < length; i++) {
    if (!place[own[i]])
      place[own[i]] = (guint16) ++n_seen;
    offsets[i] = place[own[i]] - 1;
  }
  for (guint other = 0; other < rows->n_rows; other++) {
    if (comparison->group_of[other] <= group)
      continue;
    const guint8 *theirs = row_at (rows, other);
    guint64 sum = 0;
    for (guint i = 0; i < length; i++)
      sum += comparison->growth[counts[offsets[i] * N_SYMBOLS + theirs[i]]++];
    memset (counts, 0, (gsize) n_seen * N_SYMBOLS * sizeof *counts);

    float joint = entropy (sum, length);
    float *greatest = fc_matrix_row (comparison->greatest, group) + comparison->group_of[other];
    if (joint > 1e-3F)
      *greatest = fmaxf (
          *greatest, (comparison->marginals[row] + comparison->marginals[other]) / (2 * joint));
  }
}

static void
compare_group (guint group, gpointer data)
{
  const Comparison *comparison = data;
  g_autofree guint16 *counts = g_new0 (guint16, (gsize) N_SYMBOLS * N_SYMBOLS);
  for (guint row = 0; row < comparison->rows->n_rows; row++)
    if (comparison->group_of[row] == group)
      compare_row (comparison, row, counts);
}

FcMatrix *
fc_mutual_information (const FcSymbolRows *rows, const guint *group_of, guint n_groups)
{
  g_autofree guint32 *growth = g_new0 (guint32, rows->length + 1);
  g_autofree float *marginals = g_new (float, rows->n_rows + 1);
  Comparison comparison = { rows, group_of, growth, marginals, fc_matrix_new (n_groups, n_groups) };

  for (guint c = 1; c < rows->length; c++)
    growth[c] = (guint32) lrint (FIXED_ONE * ((c + 1) * log (c + 1) - c * log (c)));
  for (guint row = 0; row < rows->n_rows; row++)
    marginals[row] = marginal_entropies (&comparison, row_at (rows, row));
  fc_parallel_for (n_groups, compare_group, &comparison);
  for (guint a = 0; a < n_groups; a++)
    for (guint b = 0; b < a; b++)
      fc_matrix_row (comparison.greatest, a)[b] = fc_matrix_row (comparison.greatest, b)[a];
  return comparison.greatest;
}
