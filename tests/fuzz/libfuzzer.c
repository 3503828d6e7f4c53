#include "fuzz.h"

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GString) input = g_string_new_len ((const char *) data, (gssize) size);
  g_autoptr (GString) spliced = fuzz_example ();

  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  fuzz_parse (input->str, input->len);
  /* With no corpus, this is what gets it past the header. */
  g_string_append_len (spliced, input->str, (gssize) input->len);
  fuzz_parse (spliced->str, spliced->len);
  return 0;
}
