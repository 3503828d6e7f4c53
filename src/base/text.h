/* Text that users supply. */
#pragma once

#include "base/clock.h"

#define FC_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Reads a UTF-8 file, without its byte order mark. Any other encoding is an error that says so,
 * and so is a file of over @max_bytes, which is not read. The caller frees the result. */
char *fc_text_read (const char *path, gsize max_bytes, GError **error);

/* Reads a finite number, with nothing but white space around it. */
gboolean fc_text_to_number (const char *text, double *number);

/* Appends @value / 1000 with three decimals and a point, whatever the locale. */
void fc_text_append_thousandths (GString *text, gint64 value);

/* Appends @value in decimal. Several times as fast as printf, for tables of millions of rows. */
void fc_text_append_integer (GString *text, gint64 value);

/* H:MM:SS, without the hours if there are none. The caller frees it. */
char *fc_text_of_time (FcTime time, gboolean has_tenths);
