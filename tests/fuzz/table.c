#include "base/table.h"
#include "fuzz.h"

#include <math.h>

static const char *const columns[] = { "text", "number", NULL };

GString *
fuzz_example (void)
{
  return g_string_new ("A title\r\nNumber;other;Text\r\n1,5;;\"a "
                       "\"\"b\"\";\nc\"\r\n\r\n-2e3;x;'=1+1\n7;;Zo\xc3\xab\n");
}

static gboolean
check_same (const FcTableRow *row, gpointer text, GError **error)
{
  g_assert_cmpstr (fc_table_text (row, 0), ==, text);
  return TRUE;
}

/* Whatever text was read is written so that it reads the same again. */
static gboolean
check_row (const FcTableRow *row, gpointer context, GError **error)
{
  const char *text = fc_table_text (row, 0);
  g_autoptr (GString) csv = g_string_new ("text,number\n");
  double number;

  fc_table_append_text (csv, text);
  g_assert_true (fc_table_parse (
      g_string_append (csv, ",1")->str, "again", columns, 2, check_same, (gpointer) text, NULL));
  if (!fc_table_number (row, 1, &number, error))
    return FALSE;
  g_assert_true (isfinite (number));
  return TRUE;
}

gboolean
fuzz_parse (const char *data, gsize size)
{
  g_autofree char *text =
      g_utf8_make_valid (data, (gssize) size); /* as the file's reader ensures */
  g_autoptr (GError) error = NULL;
  gboolean is_read = fc_table_parse (text, "table", columns, 2, check_row, NULL, &error);

  g_assert_true (is_read ? !error : g_utf8_validate (error->message, -1, NULL));
  return is_read;
}
