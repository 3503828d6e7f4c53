#include "vision/embedder.h"

#include "base/error.h"
#include "config.h"
#include "vision/embedder-description.h"
#include "vision/models.h"
#include "vision/network.h"
#include "vision/resample.h"

/* The weights are known by this many blocks, spread over the file, and its size: hashing all of
 * a large model would take longer than a photo does. */
#define ID_BLOCKS 64
#define ID_BLOCK_BYTES 512
#define ID_DIGITS 16

struct FcEmbedder {
  FcEmbedderDescription description;
  char *device;
  char *id;
  FcNetwork *network; /* NULL until it is needed */
};

static char *
identify (const FcEmbedderDescription *description, GError **error)
{
  g_autoptr (GString) weights_path = g_string_new (description->network_path);
  if (g_str_has_suffix (weights_path->str, ".xml"))
    g_string_overwrite (weights_path, weights_path->len - 3, "bin");
  g_autoptr (GMappedFile) weights = g_mapped_file_new (weights_path->str, FALSE, error);
  if (!weights)
    return NULL;

  gsize size = g_mapped_file_get_length (weights);
  g_autoptr (GString) facts = g_string_new (NULL);
  g_string_printf (facts, "%zu %d %d %ld %ld", size, description->crop.side_px,
      description->wants_rgb, lrintf (description->mean * 1000),
      lrintf (description->scale * 1000));
  for (int i = 0; i < FC_N_LANDMARKS; i++)
    g_string_append_printf (facts, " %ld %ld", lrintf (description->crop.landmarks[i].x * 10),
        lrintf (description->crop.landmarks[i].y * 10));
  for (gsize at = 0; at < size; at += size / ID_BLOCKS + 1)
    g_string_append_len (
        facts, g_mapped_file_get_contents (weights) + at, (gssize) MIN (ID_BLOCK_BYTES, size - at));

  char *id =
      g_compute_checksum_for_data (G_CHECKSUM_SHA256, (const guchar *) facts->str, facts->len);
  id[ID_DIGITS] = '\0';
  return id;
}

static const float *
run_network (FcEmbedder *embedder, const FcPicture *crop, GError **error)
{
  const FcEmbedderDescription *description = &embedder->description;
  FcNetworkParams params = {
    .path = description->network_path,
    .device = embedder->device,
    .width_px = description->crop.side_px,
    .height_px = description->crop.side_px,
    .wants_rgb = description->wants_rgb,
    .mean = description->mean,
    .scale = description->scale == 1 ? 0 : description->scale,
  };

  if ((!embedder->network && !(embedder->network = fc_network_acquire (&params, error))) ||
      !fc_network_run (embedder->network, crop, error))
    return NULL;
  return fc_network_output (embedder->network, NULL, description->dimensions, error);
}

static gboolean
try_network (FcEmbedder *embedder, GError **error)
{
  int side = embedder->description.crop.side_px;
  g_autoptr (FcPicture) black = fc_picture_new (side, side);
  memset (black->pixels, 0, fc_picture_bytes (black));
  return run_network (embedder, black, error) != NULL;
}

FcEmbedder *
fc_embedder_new (const char *model, const char *device, GError **error)
{
  g_autoptr (FcEmbedder) embedder = g_new0 (FcEmbedder, 1);
  FcEmbedderDescription *description = &embedder->description;
  gboolean is_default = !model || !*model || g_str_has_suffix (model, ".xml");

  if (!is_default && g_str_has_suffix (model, ".onnx")) {
    g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
        "The model %s needs a description file: give that file's path (see docs/models.md)", model);
    return NULL;
  }
  if (!fc_embedder_description_read (description, is_default ? NULL : model, error))
    return NULL;
  g_autofree char *named = description->network_path;
  description->network_path = fc_model_locate (is_default ? model : named, named, error);
  if (!description->network_path || !(embedder->id = identify (description, error)))
    return NULL;
  embedder->device = g_strdup (device);
  gboolean is_tried =
      (!model || !*model) && g_str_equal (device, FC_DEFAULT_DEVICE) && FC_HAVE_OPENVINO;
  if (!is_tried && !try_network (embedder, error))
    return NULL;
  return g_steal_pointer (&embedder);
}

void
fc_embedder_free (FcEmbedder *embedder)
{
  g_clear_pointer (&embedder->network, fc_network_release);
  fc_embedder_description_clear (&embedder->description);
  g_free (embedder->device);
  g_free (embedder->id);
  g_free (embedder);
}

const char *
fc_embedder_id (const FcEmbedder *embedder)
{
  return embedder->id;
}

guint
fc_embedder_dimensions (const FcEmbedder *embedder)
{
  return embedder->description.dimensions;
}

float
fc_embedder_threshold (const FcEmbedder *embedder)
{
  return embedder->description.threshold;
}

static FcPicture *
mirror (const FcPicture *picture)
{
  FcImage image = fc_image_of_bgr (picture->pixels, picture->width, picture->height);
  image.orientation = FC_ORIENTATION_MIRROR_X;
  return fc_resample (&image, image.area, picture->width, picture->height);
}

gboolean
fc_embedder_run (
    FcEmbedder *embedder, GBytes *sample, gboolean mirrored, float *vector, GError **error)
{
  guint dimensions = embedder->description.dimensions;
  g_autoptr (FcPicture) picture = fc_picture_from_jpeg (sample, 1, error);
  if (!picture)
    return FALSE;

  g_autoptr (FcPicture) crop = fc_align_to_template (picture, &embedder->description.crop);
  g_autoptr (FcPicture) mirrored_crop = mirrored ? mirror (crop) : NULL;
  const float *output = run_network (embedder, mirrored ? mirrored_crop : crop, error);
  if (!output)
    return FALSE;

  float squared_length = 0;
  for (guint i = 0; i < dimensions; i++)
    squared_length += output[i] * output[i];
  if (!isfinite (squared_length))
    return fc_fail (error, FC_ERROR_MODEL, "The model %s gives values that are not numbers",
        embedder->description.network_path);
  memcpy (vector, output, dimensions * sizeof *vector);
  return TRUE;
}
