/* The reports in a cast's folder. */
#pragma once

#include "cast/gallery.h"

/* Replaces them all, or on failure none. Does nothing for a store in memory. Hold
 * fc_store_lock_updates(). */
gboolean fc_reports_write (const FcCast *cast, FcStore *store, GError **error);

/* Clusters the store with fc_cast_identify(), and then writes the reports. */
FcCast *fc_cast_update (
    FcStore *store, const FcSettings *settings, FcGallery **gallery, GError **error);
