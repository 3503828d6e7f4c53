#include "store/erase.h"

#include "base/error.h"

#define PURGE_WAIT_MS "5000"

gboolean
fc_store_erase_person (FcStore *store, guint person, GError **error)
{
  fc_db_begin_write (store->db);
  fc_db_run (store->db, "DELETE FROM runs WHERE id NOT IN (SELECT id FROM current_runs)", "");
  fc_db_run (store->db, "DELETE FROM tracks WHERE person = ?", "u", person);
  return fc_db_commit (store->db, error);
}

gboolean
fc_store_erase_before (FcStore *store, gint64 wall_clock, GError **error)
{
  fc_db_begin_write (store->db);
  fc_db_run (store->db,
      "DELETE FROM tracks WHERE seen_at < ? AND run IN (SELECT id FROM runs WHERE is_live)", "i",
      wall_clock);
  return fc_db_commit (store->db, error);
}

gboolean
fc_store_purge_log (FcStore *store, GError **error)
{
  gint64 usual_wait = fc_db_run (store->db, "PRAGMA busy_timeout", "");
  g_autofree char *restore =
      g_strdup_printf ("PRAGMA busy_timeout = %" G_GINT64_FORMAT, usual_wait);

  fc_db_script (store->db, "PRAGMA busy_timeout = " PURGE_WAIT_MS);
  gboolean is_blocked = fc_db_run (store->db, "PRAGMA wal_checkpoint (TRUNCATE)", "") != 0;
  fc_db_script (store->db, restore);
  return fc_db_check (store->db, error) &&
      (!is_blocked ||
          fc_fail (error, FC_ERROR_BUSY,
              "Another program is reading %s, so erased faces stay in its log until the cast is "
              "next written",
              store->database_path));
}

gboolean
fc_store_scrub (FcStore *store, GError **error)
{
  /* The working copy may not fit in memory, and must stay inside the cast's folder. */
  char *script = sqlite3_mprintf ("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = %Q;"
                                  "VACUUM;"
                                  "PRAGMA temp_store_directory = ''; PRAGMA temp_store = MEMORY",
      store->location);

  fc_db_script (store->db, script);
  sqlite3_free (script);
  return fc_store_purge_log (store, error);
}
