/* Erases a live cast's old tracks, and keeps its corrections in step. */
#pragma once

#include "store/store.h"

/* Erases the tracks of live runs that were seen before @wall_clock (microseconds since 1970).
 * A name passes to a track of its person that stays, and goes with the person's last one. Other
 * corrections go with their faces. Hold fc_store_lock_updates(). */
gboolean fc_retention_apply (FcStore *store, gint64 wall_clock, GError **error);
