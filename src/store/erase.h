/* Erases tracks with all that belongs to them, from the database's free pages and its log too.
 * The reports still show them until they are rewritten. */
#pragma once

#include "store/store.h"

/* Also drops the runs that a crash left behind another, whose faces nobody could name. */
gboolean fc_store_erase_person (FcStore *store, guint person, GError **error);

/* The tracks of live runs that were seen before @wall_clock (microseconds since 1970). */
gboolean fc_store_erase_before (FcStore *store, gint64 wall_clock, GError **error);

/* Empties the log, which holds old copies of pages. Fails if a reader holds on to them. */
gboolean fc_store_purge_log (FcStore *store, GError **error);

/* The same, after building the database anew. SQLite overwrites a deleted row, but not a copy that
 * it left behind when it moved the row between pages. Needs free disk of twice the store's size.
 * No other thread may use SQLite meanwhile. */
gboolean fc_store_scrub (FcStore *store, GError **error);
