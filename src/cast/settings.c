#include "cast/settings.h"

#include "base/bounds.h"
#include "base/text.h"
#include "cast/enums.h"
#include "config.h"
#include "vision/network.h"

const FcSettings fc_settings_defaults = {
  .cluster = { .method = FC_METHOD_AUTO, .people = 0, .gap_limit = 0.5F },
  .features = FC_HAVE_OPENVINO ? FC_FEATURES_EMBEDDING : FC_FEATURES_GRAY,
  .links = FC_LINKS_ALL,
};

FcSettings
fc_settings_copy (const FcSettings *settings)
{
  FcSettings copy = *settings;
  copy.embedder_model = g_strdup (settings->embedder_model);
  copy.device = g_strdup (settings->device);
  return copy;
}

void
fc_settings_clear (FcSettings *settings)
{
  g_clear_pointer (&settings->embedder_model, g_free);
  g_clear_pointer (&settings->device, g_free);
}

static int
load_choice (FcStore *store, const char *name, GType type, int fallback)
{
  g_autofree char *nick = fc_store_get_setting (store, name);
  return fc_enum_value (type, nick, fallback);
}

static double
load_number (FcStore *store, const char *name, double greatest, double fallback)
{
  g_autofree char *text = fc_store_get_setting (store, name);
  double number;
  return text && fc_text_to_number (text, &number) ? CLAMP (number, 0, greatest) : fallback;
}

FcSettings
fc_settings_load (FcStore *store)
{
  FcSettings settings = fc_settings_defaults;
  FcClusterParams *cluster = &settings.cluster;

  cluster->method = load_choice (store, "method", FC_TYPE_METHOD, cluster->method);
  cluster->people = (guint) load_number (store, "people", FC_MAX_PEOPLE_ASKED, cluster->people);
  cluster->gap_limit = (float) load_number (store, "gap-limit", 1, cluster->gap_limit);
  settings.features = load_choice (store, "features", FC_TYPE_FEATURES, settings.features);
  settings.links = load_choice (store, "links", FC_TYPE_LINKS, settings.links);
  settings.embedder_model = fc_store_get_setting (store, "embedder-model");
  return settings;
}

void
fc_settings_save (const FcSettings *settings, FcStore *store)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  const char *model = settings->embedder_model;
  g_autofree char *model_path = model && *model ? g_canonicalize_filename (model, NULL) : NULL;

  fc_store_set_setting (store, "method", fc_enum_nick (FC_TYPE_METHOD, settings->cluster.method));
  fc_store_set_setting (
      store, "people", g_ascii_dtostr (number, sizeof number, settings->cluster.people));
  fc_store_set_setting (
      store, "gap-limit", g_ascii_dtostr (number, sizeof number, settings->cluster.gap_limit));
  fc_store_set_setting (store, "features", fc_enum_nick (FC_TYPE_FEATURES, settings->features));
  fc_store_set_setting (store, "links", fc_enum_nick (FC_TYPE_LINKS, settings->links));
  fc_store_set_setting (store, "embedder-model", model_path);
}

gboolean
fc_settings_make_embedder (const FcSettings *settings, FcEmbedder **embedder, GError **error)
{
  *embedder = NULL;
  if (settings->features != FC_FEATURES_EMBEDDING)
    return TRUE;
  *embedder = fc_embedder_new (
      settings->embedder_model, settings->device ? settings->device : FC_DEFAULT_DEVICE, error);
  return *embedder != NULL;
}
