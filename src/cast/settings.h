/* How a cast's tracks are made into people. The store remembers the last used. */
#pragma once

#include "cluster/problem.h"
#include "store/store.h"
#include "track/linker.h"
#include "vision/embedder.h"

typedef struct {
  FcClusterParams cluster;
  FcFeatures features;
  FcLinkChoice links;   /* of those stored, the ones to use */
  char *embedder_model; /* NULL for the default */
  char *device;         /* NULL for the default; not remembered, since it belongs to the machine */
} FcSettings;

extern const FcSettings fc_settings_defaults;

FcSettings fc_settings_copy (const FcSettings *settings);
void fc_settings_clear (FcSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FcSettings, fc_settings_clear)

/* The defaults stand in for what is not stored. */
FcSettings fc_settings_load (FcStore *store);
/* Call it inside a write transaction. */
void fc_settings_save (const FcSettings *settings, FcStore *store);

/* Sets @embedder to the one that the settings need, or to NULL if they need none. */
gboolean fc_settings_make_embedder (
    const FcSettings *settings, FcEmbedder **embedder, GError **error);
