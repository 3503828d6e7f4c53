#include "fuzz.h"
#include "memory-file.h"
#include "vision/embedder-description.h"

GString *
fuzz_example (void)
{
  return g_string_new (
      "[embedder]\nnetwork=a.onnx\nchannels=rgb\nmean=127.5\nscale=128\ndimensions=512\n"
      "threshold=0.3\nsize=112\nlandmarks=38;52;74;52;56;72;42;92;71;92\n");
}

gboolean
fuzz_parse (const char *data, gsize size)
{
  g_autofree char *path = memory_file (data, size);
  g_autoptr (GError) error = NULL;
  FcEmbedderDescription description;
  gboolean is_read = fc_embedder_description_read (&description, path, &error);

  g_assert_true (is_read == !error);
  if (is_read) {
    g_assert_true (g_path_is_absolute (description.network_path));
    g_assert_true (
        description.dimensions > 1 && description.scale > 0 && isfinite (description.mean));
    for (int i = 0; i < FC_N_LANDMARKS; i++)
      g_assert_true (description.crop.landmarks[i].x >= 0 &&
          description.crop.landmarks[i].y <= (float) description.crop.side_px + 1);
  }
  fc_embedder_description_clear (&description);
  return is_read;
}
