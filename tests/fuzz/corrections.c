#include "cast/corrections.h"
#include "base/order.h"
#include "fuzz.h"
#include "memory-file.h"

GString *
fuzz_example (void)
{
  return g_string_new (
      "action,source,time,x,y,name,other_source,other_time,other_x,other_y,note\n"
      "name,a.mp4,1.5,10,20,\"Zo\xc3\xab \"\"Z\"\", Jr.\",,,,,a note\n"
      "merge,a.mp4,2,10,20,,b.mp4,3,30,40,\nsplit,a.mp4,2,10,20,,b.mp4,3,30,40,\nmove,'=b,0,1,2\n");
}

gboolean
fuzz_parse (const char *data, gsize size)
{
  g_autofree char *path = memory_file (data, size);
  g_autoptr (GArray) corrections = fc_corrections_new ();
  g_autoptr (GError) error = NULL;
  gboolean is_read = fc_corrections_read (corrections, path, &error);

  g_assert_true (is_read ? !error : g_utf8_validate (error->message, -1, NULL));
  for (guint i = 0; i < corrections->len; i++) {
    const FcCorrection *correction = fc_array_at (corrections, FcCorrection, i);
    g_assert_nonnull (correction->face.source);
    g_assert_true (isfinite (correction->face.place.x + correction->other.place.y));
    if (correction->action == FC_RULE_NAME)
      g_assert_true (*correction->name && !strpbrk (correction->name, "\r\n"));
    else if (correction->action != FC_RULE_MOVE)
      g_assert_nonnull (correction->other.source);
  }
  return is_read;
}
