#include "store/schema.h"

#include "base/error.h"

#define APPLICATION_ID 1178813268 /* "FCST" */

/* Times are nanoseconds of stream time; wall-clock times are microseconds since 1970. What is
 * large has a table of its own, so that reading all tracks touches few pages. */
static const char tables[] =
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "INSERT INTO settings VALUES ('last-person', 0);"

    "CREATE TABLE sources (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,"
    " name TEXT NOT NULL UNIQUE, path TEXT);"

    /* A source has several runs only while it is read again, or after that was killed. */
    "CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,"
    " state INTEGER NOT NULL, is_live INTEGER NOT NULL, file_size INTEGER, file_time INTEGER,"
    " settings TEXT, detector TEXT, links INTEGER NOT NULL,"
    " rate_numerator INTEGER NOT NULL, rate_denominator INTEGER NOT NULL,"
    " frames INTEGER NOT NULL DEFAULT 0, duration INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX runs_by_source ON runs (source);"
    "CREATE VIEW current_runs AS SELECT * FROM runs AS run WHERE id ="
    " (SELECT id FROM runs WHERE source = run.source"
    " ORDER BY state DESC, frames DESC, id DESC LIMIT 1);"

    "CREATE TABLE clocks (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    " frame INTEGER NOT NULL, time INTEGER NOT NULL, timecode INTEGER, timecode_rate INTEGER,"
    " drop_frame INTEGER, wall_clock INTEGER, PRIMARY KEY (run, frame)) WITHOUT ROWID;"

    "CREATE TABLE tracks (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, number INTEGER NOT NULL,"
    " first_frame INTEGER NOT NULL, last_frame INTEGER NOT NULL,"
    " start INTEGER NOT NULL, end INTEGER NOT NULL, seen_at INTEGER NOT NULL,"
    " width INTEGER NOT NULL, height INTEGER NOT NULL, is_stereo INTEGER NOT NULL,"
    " middle_time INTEGER NOT NULL, middle_x REAL NOT NULL, middle_y REAL NOT NULL,"
    " middle_size REAL NOT NULL, least_disparity REAL, greatest_disparity REAL,"
    " quality REAL NOT NULL, person INTEGER NOT NULL);"
    "CREATE INDEX tracks_by_start ON tracks (run, start);"

    "CREATE TABLE faces (track INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,"
    " packed BLOB NOT NULL);"
    "CREATE TABLE portraits (track INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,"
    " jpeg BLOB NOT NULL);"
    "CREATE TABLE samples (track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,"
    " frame INTEGER NOT NULL, view INTEGER NOT NULL, quality REAL NOT NULL, jpeg BLOB NOT NULL);"
    "CREATE INDEX samples_by_track ON samples (track);"
    "CREATE TABLE embeddings (track INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,"
    " model TEXT NOT NULL,  vector BLOB NOT NULL);"

    "CREATE TABLE links (track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,"
    " other INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE, kind INTEGER NOT NULL,"
    " seconds REAL NOT NULL, PRIMARY KEY (track, other, kind)) WITHOUT ROWID;"
    "CREATE INDEX links_by_other ON links (other);";

gboolean
fc_schema_check (FcDatabase *db, const char *path, gboolean *is_empty, GError **error)
{
  gint64 application = fc_db_run (db, "PRAGMA application_id", "");
  gint64 format = fc_db_run (db, "PRAGMA user_version", "");

  if (application == APPLICATION_ID && format > FC_STORE_FORMAT)
    return fc_fail (error, FC_ERROR_STORE,
        "The store %s has format %" G_GINT64_FORMAT
        ", which is newer than this version's %d; upgrade facecluster",
        path, format, FC_STORE_FORMAT);
  *is_empty = fc_db_run (db, "SELECT count (*) FROM sqlite_schema", "") == 0 && application == 0;
  if (!fc_db_check (db, error))
    return FALSE;
  return *is_empty || (application == APPLICATION_ID && format == FC_STORE_FORMAT) ||
      fc_fail (error, FC_ERROR_STORE, "%s is another program's database, not a cast", path);
}

gboolean
fc_schema_create (FcDatabase *db, GError **error)
{
  fc_db_begin_write (db);
  fc_db_script (db, tables);
  fc_db_script (db, "PRAGMA application_id = " G_STRINGIFY (APPLICATION_ID));
  fc_db_script (db, "PRAGMA user_version = " G_STRINGIFY (FC_STORE_FORMAT));
  return fc_db_commit (db, error);
}
