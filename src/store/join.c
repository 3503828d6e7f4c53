#include "store/join.h"

#include "store/runs.h"

/* Row ids are shifted by ?3, past all that the store has used. ?1 is the run there, ?2 here. */
static const char *const copy_statements[] = {
  "INSERT INTO clocks SELECT ?2, frame, time, timecode, timecode_rate, drop_frame, wall_clock"
  " FROM other.clocks WHERE run = ?1 AND ?3 >= 0",
  "INSERT INTO tracks SELECT id + ?3, ?2, number, first_frame, last_frame, start, end, seen_at,"
  " width, height, is_stereo, middle_time, middle_x, middle_y, middle_size, least_disparity,"
  " greatest_disparity, quality, 0 FROM other.tracks WHERE run = ?1",
#define OF_RUN " WHERE track IN (SELECT id FROM other.tracks WHERE run = ?1)"
  "INSERT INTO faces SELECT track + ?3, packed FROM other.faces" OF_RUN,
  "INSERT INTO portraits SELECT track + ?3, jpeg FROM other.portraits" OF_RUN,
  "INSERT INTO samples SELECT track + ?3, frame, view, quality, jpeg FROM other.samples" OF_RUN,
  "INSERT INTO embeddings SELECT track + ?3, model, vector FROM other.embeddings" OF_RUN,
  "INSERT INTO links SELECT track + ?3, other + ?3, kind, seconds FROM other.links" OF_RUN,
};

static void
copy_run (FcDatabase *db, gint64 their_run, gint64 source, gint64 shift)
{
  if (fc_db_run (db,
          "SELECT 1 FROM runs AS ours, other.runs AS theirs WHERE ours.source = ? AND theirs.id = ?"
          " AND (ours.state, ours.frames) >= (theirs.state, theirs.frames)",
          "ii", source, their_run))
    return;
  fc_db_run (db, "DELETE FROM runs WHERE source = ?", "i", source);
  gint64 run = fc_db_run (db,
      "INSERT INTO runs SELECT NULL, ?, state, is_live, file_size, file_time, settings, detector,"
      " links, rate_numerator, rate_denominator, frames, duration FROM other.runs WHERE id = ?"
      " RETURNING id",
      "ii", source, their_run);
  for (gsize i = 0; i < G_N_ELEMENTS (copy_statements); i++)
    fc_db_run (db, copy_statements[i], "iii", their_run, run, shift);
}

static gint64
register_source (FcStore *into, FcOrigin *origin)
{
  if (fc_db_run (into->db,
          "SELECT 1 FROM main.runs JOIN main.sources ON sources.id = source WHERE key = ? AND "
          "file_size != ?",
          "si", origin->key, origin->file_size)) {
    g_autofree char *shared_key = origin->key;
    origin->key = g_strdup_printf ("%s#%" G_GINT64_FORMAT, shared_key, origin->file_size);
  }
  return fc_source_register (into, origin);
}

gboolean
fc_store_join (FcStore *into, FcStore *from, GHashTable *names, GError **error)
{
  FcDatabase *db = into->db;

  fc_db_run (db, "ATTACH ? AS other", "s", from->database_path);
  /* Not an immediate transaction, which would lock the other cast against its own writer. */
  fc_db_begin_read (db);
  gint64 shift = fc_db_run (db, "SELECT seq FROM main.sqlite_sequence WHERE name = 'tracks'", "");
  sqlite3_stmt *rows = fc_db_query (db,
      "SELECT run.id, key, name, path, file_size FROM other.current_runs AS run"
      " JOIN other.sources ON sources.id = source ORDER BY source",
      "");
  while (fc_db_next (db, rows)) {
    g_auto (FcOrigin) origin = { fc_db_text (rows, 1), fc_db_text (rows, 2), fc_db_text (rows, 3),
      sqlite3_column_int64 (rows, 4), 0 };
    gint64 source = register_source (into, &origin);
    copy_run (db, sqlite3_column_int64 (rows, 0), source, shift);
    for (sqlite3_stmt *name =
             fc_db_query (db, "SELECT name FROM main.sources WHERE id = ?", "i", source);
         fc_db_next (db, name);)
      g_hash_table_insert (names, g_strdup (origin.name), fc_db_text (name, 0));
  }
  if (!fc_db_commit (db, error))
    return FALSE;
  fc_db_run (db, "DETACH other", "");
  return fc_db_check (db, error);
}
