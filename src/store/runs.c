#include "store/runs.h"

#include <glib/gstdio.h>

static void
describe_file (FcOrigin *origin, const char *filename)
{
  char *real_path = realpath (filename, NULL);
  GStatBuf file;

  origin->path = g_strdup (real_path ? real_path : filename);
  free (real_path);
  origin->key = g_filename_to_uri (origin->path, NULL, NULL);
  origin->name = g_filename_display_basename (filename);
  if (g_stat (origin->path, &file) == 0 && S_ISREG (file.st_mode)) {
    origin->file_size = file.st_size;
    origin->file_time = file.st_mtim.tv_sec * FC_SECOND + file.st_mtim.tv_nsec;
  } else {
    /* A pipe or a device gives other pictures each time. */
    g_clear_pointer (&origin->key, g_free);
    g_clear_pointer (&origin->path, g_free);
  }
}

FcOrigin
fc_origin_new (const char *uri, const char *name, gboolean is_live)
{
  FcOrigin origin = { 0 };
  g_autofree char *filename = uri ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  g_autoptr (GUri) parts = uri && !filename
      ? g_uri_parse (uri, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL)
      : NULL;

  if (filename) {
    describe_file (&origin, filename);
  } else if (parts && !g_str_equal (g_uri_get_scheme (parts), "fd") &&
      !g_str_equal (g_uri_get_scheme (parts), "appsrc")) {
    origin.key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, uri, -1);
    origin.name = g_uri_to_string_partial (
        parts, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT);
  }
  if (name && *name) {
    g_free (origin.name);
    origin.name = g_utf8_make_valid (name, -1);
  }
  if (is_live || !origin.key) {
    g_free (origin.key);
    origin.key = !is_live && name && *name ? g_strconcat ("name:", origin.name, NULL)
                                           : g_uuid_string_random ();
  }
  if (!origin.name)
    origin.name = g_strdup (is_live ? "live" : "stream");
  return origin;
}

void
fc_origin_clear (FcOrigin *origin)
{
  g_clear_pointer (&origin->key, g_free);
  g_clear_pointer (&origin->name, g_free);
  g_clear_pointer (&origin->path, g_free);
}

static gboolean
is_name_taken (FcStore *store, const char *name)
{
  return fc_db_run (store->db, "SELECT 1 FROM sources WHERE name = ?", "s", name) != 0;
}

/* Corrections know a source by name, so a name never changes, and a later source of the same name
 * takes in its folders, or failing that a number. */
static char *
unique_name (FcStore *store, const FcOrigin *origin)
{
  g_autofree char *path = g_filename_display_name (origin->path ? origin->path : "");
  char *name = g_strdup (origin->name);
  const char *tail = g_str_has_suffix (path, name) ? path + strlen (path) - strlen (name) : path;

  for (int number = 2; is_name_taken (store, name);) {
    g_free (name);
    if (tail > path + 1) {
      for (tail--; tail > path && tail[-1] != '/';)
        tail--;
      name = g_strdup (tail);
    } else {
      name = g_strdup_printf ("%s (%d)", origin->name, number++);
    }
  }
  return name;
}

gint64
fc_source_register (FcStore *store, const FcOrigin *origin)
{
  gint64 id = fc_db_run (store->db, "SELECT id FROM sources WHERE key = ?", "s", origin->key);
  if (id)
    return id;
  g_autofree char *name = unique_name (store, origin);
  return fc_db_run (store->db,
      "INSERT INTO sources (key, name, path) VALUES (?, ?, ?) RETURNING id", "sss", origin->key,
      name, origin->path);
}

gboolean
fc_source_is_current (FcStore *store, const FcOrigin *origin, const char *settings)
{
  return origin->path &&
      fc_db_run (store->db,
          "SELECT 1 FROM runs JOIN sources ON sources.id = source"
          " WHERE key = ? AND state = ? AND file_size = ? AND file_time = ? AND settings = ?",
          "suiis", origin->key, FC_RUN_COMPLETE, origin->file_size, origin->file_time, settings);
}

gint64
fc_run_begin (FcStore *store, const FcOrigin *origin, const FcRunFacts *facts, GError **error)
{
  fc_db_begin_write (store->db);
  gint64 source = fc_source_register (store, origin);
  gint64 run = fc_db_run (store->db,
      "INSERT INTO runs (source, state, is_live, file_size, file_time, settings, detector, links,"
      " rate_numerator, rate_denominator) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      "iuuiissuuu", source, FC_RUN_UNFINISHED, facts->is_live, origin->file_size, origin->file_time,
      facts->settings, facts->detector, facts->links, facts->rate_numerator,
      facts->rate_denominator);
  return fc_db_commit (store->db, error) ? run : 0;
}

void
fc_run_set_progress (FcStore *store, gint64 run, gint64 frames, FcTime duration)
{
  fc_db_run (store->db, "UPDATE runs SET frames = ?, duration = ? WHERE id = ?", "iii", frames,
      duration, run);
}

void
fc_run_add_mark (FcStore *store, gint64 run, const FcClockMark *mark)
{
  fc_db_run (store->db, "REPLACE INTO clocks VALUES (?, ?, ?, ?, ?, ?, ?)", "iiiiuui", run,
      mark->frame, mark->time, mark->timecode, mark->timecode_rate, mark->drop_frame,
      mark->wall_clock);
}

gboolean
fc_run_finish (FcStore *store, gint64 run, FcRunState state, gboolean *is_kept, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);
  FcDatabase *db = store->db;

  fc_db_begin_write (db);
  gint64 source = fc_db_run (db, "SELECT source FROM runs WHERE id = ?", "i", run);
  gint64 earlier = fc_db_run (db,
      "SELECT id FROM runs WHERE source = ? AND id != ?"
      " ORDER BY state DESC, frames DESC, id DESC LIMIT 1",
      "ii", source, run);
  *is_kept = state == FC_RUN_COMPLETE ||
      !fc_db_run (db,
          "SELECT (SELECT frames FROM runs WHERE id = ?) > (SELECT frames FROM runs WHERE id = ?)",
          "ii", earlier, run);
  if (*is_kept && earlier)
    fc_db_run (db,
        "UPDATE tracks AS new SET person = coalesce ((SELECT person FROM"
        " (SELECT person, abs (old.middle_x - new.middle_x)"
        "  + abs (old.middle_y - new.middle_y) AS distance"
        "  FROM tracks AS old WHERE old.run = ?1 AND old.end > new.middle_time"
        "  AND old.start BETWEEN new.middle_time - ?3 AND new.middle_time)"
        " WHERE distance < 2 * new.middle_size ORDER BY distance LIMIT 1), 0) WHERE run = ?2",
        "iii", earlier, run, 3 * FC_PIECE_DURATION);
  fc_db_run (db, "UPDATE runs SET state = ? WHERE id = ?", "ui", state, run);
  fc_db_run (
      db, "DELETE FROM runs WHERE source = ? AND id != ?", "ii", source, *is_kept ? run : earlier);
  return fc_db_commit (db, error);
}

void
fc_run_drop (FcStore *store, gint64 run)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);
  fc_db_run (store->db, "DELETE FROM runs WHERE id = ?", "i", run);
  fc_db_check (store->db, NULL);
}
