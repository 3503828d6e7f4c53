/* CSV files as people and spreadsheets save them: with commas, semicolons or tabs, any line ends,
 * empty rows, a title above the header, and the columns in any order and letter case. */
#pragma once

#include <glib.h>

typedef struct {
  const char *path;
  guint number; /* as a spreadsheet counts rows */
  const char *const *names;
  const char *const *cells; /* one for each of the names, trimmed; "" where the file has none */
  gboolean has_decimal_comma;
} FcTableRow;

typedef gboolean (*FcTableRowFunc) (const FcTableRow *row, gpointer context, GError **error);

/* Calls @each for every row that is not empty. @names: the columns wanted, NULL-terminated, of
 * which the header must have the first @n_required. An empty file has no rows. */
gboolean fc_table_read (const char *path, const char *const *names, guint n_required,
    FcTableRowFunc each, gpointer context, GError **error);

/* The same from @text; @path is for messages. */
gboolean fc_table_parse (const char *text, const char *path, const char *const *names,
    guint n_required, FcTableRowFunc each, gpointer context, GError **error);

/* Sets an error that names the file, row, column and value, and says that it should be @wanted. */
gboolean fc_table_reject (const FcTableRow *row, guint column, const char *wanted, GError **error);

/* A number within plus or minus 10^9. */
gboolean fc_table_number (const FcTableRow *row, guint column, double *number, GError **error);

/* The cell without the guard that fc_table_append_text() puts on. */
const char *fc_table_text (const FcTableRow *row, guint column);

/* Appends a cell, quoted, and behind an apostrophe if a spreadsheet would take it for a formula. */
void fc_table_append_text (GString *csv, const char *text);
