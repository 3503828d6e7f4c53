#include "base/text.h"

#include "base/error.h"

#include <glib/gstdio.h>
#include <math.h>

char *
fc_text_read (const char *path, gsize max_bytes, GError **error)
{
  g_autofree char *text = NULL;
  GStatBuf file;
  gsize length;

  if (g_stat (path, &file) == 0 && (!S_ISREG (file.st_mode) || (gsize) file.st_size > max_bytes)) {
    g_set_error (error, FC_ERROR, FC_ERROR_LIMIT,
        "%s is not a plain file within the limit of %zu KiB", path, max_bytes >> 10);
    return NULL;
  }
  if (!g_file_get_contents (path, &text, &length, error))
    return NULL;
  if (!g_utf8_validate_len (text, length, NULL)) {
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT,
        "%s is not UTF-8 text; save it as UTF-8 (in a spreadsheet: \"CSV UTF-8\")", path);
    return NULL;
  }
  return g_strdup (
      text + (g_str_has_prefix (text, FC_BYTE_ORDER_MARK) ? strlen (FC_BYTE_ORDER_MARK) : 0));
}

gboolean
fc_text_to_number (const char *text, double *number)
{
  char *end;
  *number = g_ascii_strtod (text, &end);
  return end != text && end[strspn (end, " \t")] == '\0' && isfinite (*number);
}

char *
fc_text_of_time (FcTime time, gboolean has_tenths)
{
  FcTime rounded = has_tenths ? time : time + FC_SECOND / 2;
  int tenths = (int) CLAMP (rounded / (FC_SECOND / 10), 0, G_MAXINT), seconds = tenths / 10;
  GString *text = g_string_new (NULL);

  if (seconds < 3600)
    g_string_printf (text, "%d:%02d", seconds / 60, seconds % 60);
  else
    g_string_printf (text, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (has_tenths)
    g_string_append_printf (text, ".%d", tenths % 10);
  return g_string_free (text, FALSE);
}

void
fc_text_append_integer (GString *text, gint64 value)
{
  char digits[24], *first = digits + sizeof digits;
  guint64 rest = value < 0 ? -(guint64) value : (guint64) value;

  do
    *--first = (char) ('0' + rest % 10);
  while ((rest /= 10) > 0);
  if (value < 0)
    *--first = '-';
  g_string_append_len (text, first, digits + sizeof digits - first);
}

void
fc_text_append_thousandths (GString *text, gint64 value)
{
  if (value < 0)
    g_string_append_c (text, '-');
  fc_text_append_integer (text, ABS (value) / 1000);
  g_string_append_c (text, '.');
  for (int unit = 100; unit > 0; unit /= 10)
    g_string_append_c (text, (char) ('0' + ABS (value) / unit % 10));
}
