#include "vision/embedder-description.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/text.h"

#define GROUP "embedder"

static const char default_description[] =
    "[" GROUP "]\n"
    "network=face-reidentification-retail-0095.xml\n"
    "size=128\n"
    "landmarks=40.3968;59.0848;87.3728;59.0848;64.0384;81.984;44.736;105.5616;83.6352;105.5616\n"
    "channels=bgr\n"
    "mean=0\n"
    "scale=1\n"
    "dimensions=256\n"
    "threshold=0.36\n";

static const FcTemplate arcface_template = { 112,
  { { 38.29F, 51.70F }, { 73.53F, 51.50F }, { 56.03F, 71.74F }, { 41.55F, 92.37F },
      { 70.73F, 92.20F } } };

static gboolean
read_number (GKeyFile *file, const char *key, double low, double high, float *value, GError **error)
{
  g_autoptr (GError) failure = NULL;
  double number = g_key_file_get_double (file, GROUP, key, &failure);
  if (failure || !(number >= low && number <= high))
    return fc_fail (error, FC_ERROR_MODEL, "\"%s\" must be a number from %g to %g", key, low, high);
  *value = (float) number;
  return TRUE;
}

static gboolean
read_crop (GKeyFile *file, FcTemplate *crop, GError **error)
{
  float side = (float) arcface_template.side_px;
  gsize count = 0;

  if (g_key_file_has_key (file, GROUP, "size", NULL) &&
      !read_number (file, "size", 16, 512, &side, error))
    return FALSE;
  crop->side_px = (int) side;
  if (!g_key_file_has_key (file, GROUP, "landmarks", NULL)) {
    float factor = side / (float) arcface_template.side_px;
    for (int i = 0; i < FC_N_LANDMARKS; i++)
      crop->landmarks[i] = (FcPoint){ arcface_template.landmarks[i].x * factor,
        arcface_template.landmarks[i].y * factor };
    return TRUE;
  }

  g_autofree double *values = g_key_file_get_double_list (file, GROUP, "landmarks", &count, NULL);
  gboolean valid = values && count == (gsize) 2 * FC_N_LANDMARKS && values[0] + 1 < values[2];
  for (gsize i = 0; valid && i < count; i++)
    valid = values[i] >= 0 && values[i] <= side;
  for (gsize i = 0; valid && i < FC_N_LANDMARKS; i++)
    crop->landmarks[i] = (FcPoint){ (float) values[2 * i], (float) values[2 * i + 1] };
  return valid ||
      fc_fail (error, FC_ERROR_MODEL,
          "\"landmarks\" must be x;y of five points inside the input, the picture's left eye "
          "first");
}

/* A misspelt key would otherwise leave its default in force, and give wrong vectors in silence. */
static gboolean
check_keys (GKeyFile *file, GError **error)
{
  static const char *const known[] = { "network", "size", "landmarks", "channels", "mean", "scale",
    "dimensions", "threshold", NULL };
  g_auto (GStrv) keys = g_key_file_get_keys (file, GROUP, NULL, error);
  for (char **key = keys; key && *key; key++)
    if (!g_strv_contains (known, *key))
      return fc_fail (error, FC_ERROR_MODEL, "There is no key \"%s\"", *key);
  return keys != NULL;
}

static gboolean
parse (FcEmbedderDescription *description, const char *text, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *channels = NULL;
  float dimensions = 0;

  if (!g_key_file_load_from_data (file, text, -1, G_KEY_FILE_NONE, error) ||
      !check_keys (file, error) ||
      !(description->network_path = g_key_file_get_value (file, GROUP, "network", error)) ||
      !(channels = g_key_file_get_value (file, GROUP, "channels", error)) ||
      !read_crop (file, &description->crop, error) ||
      !read_number (file, "mean", 0, 255, &description->mean, error) ||
      !read_number (file, "scale", 0.001, 1000, &description->scale, error) ||
      !read_number (file, "dimensions", 2, 4096, &dimensions, error) ||
      !read_number (file, "threshold", 0.05, 0.99, &description->threshold, error))
    return FALSE;
  g_strstrip (description->network_path);
  description->dimensions = (guint) dimensions;
  description->wants_rgb = g_ascii_strcasecmp (g_strstrip (channels), "rgb") == 0;
  return description->wants_rgb || g_ascii_strcasecmp (channels, "bgr") == 0 ||
      fc_fail (error, FC_ERROR_MODEL, "\"channels\" must be rgb or bgr");
}

gboolean
fc_embedder_description_read (FcEmbedderDescription *description, const char *path, GError **error)
{
  *description = (FcEmbedderDescription){ 0 };
  if (!path)
    return parse (description, default_description, error);

  g_autofree char *text = fc_text_read (path, FC_MAX_DESCRIPTION_BYTES, error);
  if (!text)
    return FALSE;
  if (!parse (description, text, error)) {
    g_prefix_error (error, "The model description %s is wrong: ", path);
    return FALSE;
  }
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (absolute);
  g_autofree char *relative = description->network_path;
  description->network_path = g_canonicalize_filename (relative, folder);
  return TRUE;
}

void
fc_embedder_description_clear (FcEmbedderDescription *description)
{
  g_clear_pointer (&description->network_path, g_free);
}
