/* Finds the people in a store: the one path for a finished file, a snapshot and a re-cluster. */
#pragma once

#include "cast/gallery.h"

/* Clusters all tracks, applies the corrections, and stores each track's person and the @settings.
 * People keep their ids; new ones are numbered by screen time. On failure the store's people are
 * as they were. Hold fc_store_lock_updates(). @gallery, unless NULL, is set to the people's. */
FcCast *fc_cast_identify (
    FcStore *store, const FcSettings *settings, FcGallery **gallery, GError **error);
