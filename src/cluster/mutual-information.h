/* The double spectral paper's similarity (eq. 4) of two samples, X and Y:
 *
 *   D = (H (hue X) + H (saturation X) + H (hue Y) + H (saturation Y)) / (2 H (all four together))
 *
 * A sample is a row of symbols, one for each pixel: the hue's bin times 16, plus the saturation's.
 */
#pragma once

#include "cluster/matrix.h"

typedef struct {
  const guint8 *symbols;
  guint length; /* of a row; below 65,536 */
  guint n_rows;
} FcSymbolRows;

/* For each two of @n_groups, the greatest D over pairs of their rows; 0 on the diagonal, and for
 * two rows of one symbol each. @group_of: each row's group. Time grows with the rows squared. */
FcMatrix *fc_mutual_information (const FcSymbolRows *rows, const guint *group_of, guint n_groups);
