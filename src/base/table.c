#include "base/table.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/text.h"

#include <csv.h>
#include <math.h>

#define MAX_COLUMNS 16
#define MAX_CELLS_IN_ROW 1024
#define MAX_ROWS_ABOVE_HEADER 20
#define FORMULA_STARTS "=+-@\t\r'"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
  FcTableRow row;
  guint n_names, n_required;
  int place[MAX_COLUMNS]; /* of each name among the file's columns, or -1 */
  gboolean has_header, after_carriage_return;
  guint n_rows_above;
  GPtrArray *cells;
  FcTableRowFunc each;
  gpointer context;
  GError *failure;
} Reader;

static void
on_cell (void *text, size_t length, void *data)
{
  Reader *reader = data;
  if (reader->cells->len >= MAX_CELLS_IN_ROW)
    return;

  /* In one pass: g_string_replace() is quadratic, and a cell may be as long as the file. */
  char *cell = g_strndup (length ? text : "", length), *kept = cell;
  for (const char *at = cell; *at; at++, kept++) {
    gboolean is_space = at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1];
    at += is_space;
    *kept = (char) (is_space ? ' ' : *at);
  }
  *kept = '\0';
  g_ptr_array_add (reader->cells, g_strstrip (cell));
}

static gboolean
read_header (Reader *reader)
{
  gboolean is_header = TRUE;
  const char *repeated = NULL;

  for (guint name = 0; name < reader->n_names; name++) {
    reader->place[name] = -1;
    for (guint i = 0; i < reader->cells->len; i++) {
      if (g_ascii_strcasecmp (
              g_strdelimit (reader->cells->pdata[i], " -", '_'), reader->row.names[name]) != 0)
        continue;
      repeated = reader->place[name] >= 0 ? reader->row.names[name] : repeated;
      reader->place[name] = (int) i;
    }
    is_header &= name >= reader->n_required || reader->place[name] >= 0;
  }
  if (is_header && repeated)
    g_set_error (&reader->failure, FC_ERROR, FC_ERROR_INPUT, "%s has two columns named \"%s\"",
        reader->row.path, repeated);
  return is_header;
}

static void
read_row (Reader *reader)
{
  const char *cells[MAX_COLUMNS];
  gboolean is_empty = TRUE;

  for (guint name = 0; name < reader->n_names; name++) {
    guint place = reader->place[name];
    cells[name] = place < reader->cells->len ? reader->cells->pdata[place] : "";
    is_empty &= !*cells[name];
  }
  reader->row.cells = cells;
  if (!is_empty)
    reader->each (&reader->row, reader->context, &reader->failure);
  reader->row.cells = NULL;
}

static void
on_row_end (int terminator, void *data)
{
  Reader *reader = data;

  reader->row.number +=
      !(terminator == '\n' && reader->after_carriage_return && reader->cells->len == 0);
  reader->after_carriage_return = terminator == '\r';
  if (reader->cells->len > 0 && !reader->failure) {
    if (reader->has_header)
      read_row (reader);
    else if (reader->n_rows_above++ < MAX_ROWS_ABOVE_HEADER)
      reader->has_header = read_header (reader);
  }
  g_ptr_array_set_size (reader->cells, 0);
}

static void
read_with (Reader *reader, const char *text, char separator)
{
  struct csv_parser parser;
  gsize length = strlen (text), done = 0;

  csv_init (&parser, CSV_REPALL_NL | CSV_STRICT_FINI | CSV_STRICT);
  csv_set_delim (&parser, separator);
  /* Its buffer grows by this much at a time, which for a long cell must not be little. */
  csv_set_blk_size (&parser, length / 16 + 128);
  reader->row.has_decimal_comma = separator != ',';
  /* In blocks, so that a wrong separator is given up early. */
  while (done < length && !reader->failure && !csv_error (&parser) &&
      (reader->has_header || reader->n_rows_above < MAX_ROWS_ABOVE_HEADER))
    done +=
        csv_parse (&parser, text + done, MIN (length - done, 4096), on_cell, on_row_end, reader);
  gboolean is_well_formed =
      !csv_error (&parser) && csv_fini (&parser, on_cell, on_row_end, reader) == 0;
  if (!is_well_formed && reader->has_header && !reader->failure)
    g_set_error (&reader->failure, FC_ERROR, FC_ERROR_INPUT,
        "%s, row %u: a quotation mark is out of place; put the cell in quotes and double those "
        "inside it",
        reader->row.path, reader->row.number + 1);
  csv_free (&parser);
}

gboolean
fc_table_parse (const char *text, const char *path, const char *const *names, guint n_required,
    FcTableRowFunc each, gpointer context, GError **error)
{
  if (text[strspn (text, " \t\r\n")] == '\0')
    return TRUE;

  for (const char *separator = ",;\t|"; *separator; separator++) {
    g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
    Reader reader = { .row = { .path = path, .names = names },
      .n_names = g_strv_length ((char **) names),
      .n_required = n_required,
      .cells = cells,
      .each = each,
      .context = context };
    read_with (&reader, text, *separator);
    if (reader.failure)
      g_propagate_error (error, reader.failure);
    if (reader.has_header)
      return !reader.failure;
  }
  g_autoptr (GString) wanted = g_string_new (names[0]);
  for (guint i = 1; i < n_required; i++)
    g_string_append_printf (wanted, ", %s", names[i]);
  return fc_fail (
      error, FC_ERROR_INPUT, "%s has no header row with the columns %s", path, wanted->str);
}

gboolean
fc_table_read (const char *path, const char *const *names, guint n_required, FcTableRowFunc each,
    gpointer context, GError **error)
{
  g_autofree char *text = fc_text_read (path, FC_MAX_TABLE_BYTES, error);
  return text && fc_table_parse (text, path, names, n_required, each, context, error);
}

gboolean
fc_table_reject (const FcTableRow *row, guint column, const char *wanted, GError **error)
{
  g_autofree char *shown =
      g_utf8_substring (row->cells[column], 0, MIN (g_utf8_strlen (row->cells[column], -1), 60));
  return fc_fail (error, FC_ERROR_INPUT, "%s, row %u: %s is \"%s\", but must be %s", row->path,
      row->number, row->names[column], shown, wanted);
}

gboolean
fc_table_number (const FcTableRow *row, guint column, double *number, GError **error)
{
  g_autofree char *text = g_strdup (row->cells[column]);
  if (row->has_decimal_comma)
    g_strdelimit (text, ",", '.');
  return (fc_text_to_number (text, number) && fabs (*number) <= 1e9) ||
      fc_table_reject (row, column, "a plain number, such as 1234.5", error);
}

const char *
fc_table_text (const FcTableRow *row, guint column)
{
  const char *cell = row->cells[column];
  return cell + (cell[0] == '\'' && cell[1] && strchr (FORMULA_STARTS, cell[1]));
}

void
fc_table_append_text (GString *csv, const char *text)
{
  if (!text || !*text)
    return;
  g_autofree char *guarded = g_strconcat (strchr (FORMULA_STARTS, *text) ? "'" : "", text, NULL);
  gsize start = csv->len, length = csv_write (NULL, 0, guarded, strlen (guarded));
  csv_write (
      g_string_set_size (csv, start + length)->str + start, length, guarded, strlen (guarded));
}
