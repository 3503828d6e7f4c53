/* The cheapest one-to-one pairing of rows with columns. */
#pragma once

#include <glib.h>

#define FC_UNASSIGNED (-1)

/* @costs is row-major and finite. Leaving a row and a column unpaired costs @limit, so no pair
 * at or above it is made. Returns each row's column, or FC_UNASSIGNED; the caller frees it. */
int *fc_assign (const float *costs, guint n_rows, guint n_columns, float limit);
