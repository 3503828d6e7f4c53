/* The facts about an embedding network that its file does not hold. docs/models.md has the format.
 */
#pragma once

#include "vision/align.h"

typedef struct {
  char *network_path;
  FcTemplate crop;
  gboolean wants_rgb;
  float mean, scale;
  guint dimensions;
  float threshold;
} FcEmbedderDescription;

/* @path NULL reads the default network's. Clear @description afterwards, also on failure. */
gboolean fc_embedder_description_read (
    FcEmbedderDescription *description, const char *path, GError **error);
void fc_embedder_description_clear (FcEmbedderDescription *description);
