#include "store/store.h"

#include "base/error.h"
#include "store/schema.h"

#include <fcntl.h>
#include <glib/gstdio.h>

/* Deleted faces are overwritten, and none is spilt to a temporary file outside the folder. */
static const char writer_pragmas[] = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                                     "PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL;"
                                     "PRAGMA journal_size_limit = 16777216;";

static gboolean
check_pages (FcDatabase *db, GError **error)
{
  for (sqlite3_stmt *rows = fc_db_query (db, "PRAGMA quick_check (1)", "");
       fc_db_next (db, rows);) {
    g_autofree char *verdict = fc_db_text (rows, 0);
    if (g_strcmp0 (verdict, "ok") != 0)
      fc_db_damaged (db, g_strdelimit (verdict, "\n", ' '));
  }
  return fc_db_check (db, error);
}

/* The first writer in the process does this. */
static gboolean
prepare (FcStore *store, GError **error)
{
  gboolean is_empty;

  if (!fc_schema_check (store->db, store->database_path, &is_empty, error) ||
      !check_pages (store->db, error))
    return FALSE;
  /* A copy that failed can leave this, and the reports are then all that is left of the cast. */
  g_autofree char *report = g_build_filename (store->location, "cast.json", NULL);
  if (is_empty && g_file_test (report, G_FILE_TEST_EXISTS)) {
    fc_db_damaged (store->db, "it is empty");
    return fc_db_check (store->db, error);
  }
  fc_db_script (store->db, "PRAGMA journal_mode = WAL");
  return is_empty ? fc_schema_create (store->db, error) : fc_db_check (store->db, error);
}

static gboolean
connect_writer (FcStore *store, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);

  /* SQLite would make it readable by all; its log takes the same mode. Closing a descriptor drops
   * the process's locks on a file, so an existing one is not opened here. */
  int descriptor = open (store->database_path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor >= 0)
    close (descriptor);
  if (!(store->db = fc_db_open (store->database_path, SQLITE_OPEN_READWRITE, error)))
    return FALSE;
  fc_db_script (store->db, writer_pragmas);
  if (!store->folder->is_ready)
    store->folder->is_ready = prepare (store, error);
  return store->folder->is_ready;
}

static gboolean
connect_reader (FcStore *store, GError **error)
{
  gboolean is_empty;

  /* Opened for writing where that is allowed, so that SQLite can tidy up after a crash. */
  if (!(store->db = fc_db_open (store->database_path, SQLITE_OPEN_READWRITE, error)))
    return FALSE;
  fc_db_script (store->db, "PRAGMA query_only = ON");
  return fc_schema_check (store->db, store->database_path, &is_empty, error) &&
      (!is_empty ||
          fc_fail (error, FC_ERROR_STORE, "The cast %s holds nothing yet", store->location));
}

static gboolean
connect_in_memory (FcStore *store, GError **error)
{
  store->db = fc_db_open (
      store->database_path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, error);
  if (store->db)
    fc_db_script (store->db, writer_pragmas);
  return store->db != NULL;
}

FcStore *
fc_store_open (const char *location, FcStoreMode mode, GError **error)
{
  static gint n_in_memory;
  g_autoptr (FcStore) store = g_new0 (FcStore, 1);
  gboolean ok;

  if (!location) {
    store->database_path =
        g_strdup_printf ("file:/facecluster-%d?vfs=memdb", g_atomic_int_add (&n_in_memory, 1));
    ok = connect_in_memory (store, error) && fc_schema_create (store->db, error);
    return ok ? g_steal_pointer (&store) : NULL;
  }

  store->location = g_canonicalize_filename (location, NULL);
  store->database_path = g_build_filename (store->location, FC_DATABASE_NAME, NULL);
  if (mode != FC_STORE_CREATE && !g_file_test (store->database_path, G_FILE_TEST_IS_REGULAR))
    ok = fc_fail (error, FC_ERROR_STORE, "%s is not a cast: it has no " FC_DATABASE_NAME, location);
  else if (mode == FC_STORE_READ)
    ok = connect_reader (store, error);
  else
    ok = (store->folder = fc_folder_acquire (store->location, error)) &&
        connect_writer (store, error);
  return ok ? g_steal_pointer (&store) : NULL;
}

FcStore *
fc_store_open_again (const FcStore *store, GError **error)
{
  if (store->location)
    return fc_store_open (store->location, FC_STORE_CHANGE, error);

  g_autoptr (FcStore) again = g_new0 (FcStore, 1);
  again->database_path = g_strdup (store->database_path);
  return connect_in_memory (again, error) ? g_steal_pointer (&again) : NULL;
}

/* Leaves the store as one file, which then opens on read-only media too. A reader prevents that,
 * harmlessly, so failure is not reported. */
static void
tidy (FcFolder *folder)
{
  g_autofree char *path = g_build_filename (folder->path, FC_DATABASE_NAME, NULL);
  FcDatabase *db = folder->is_ready ? fc_db_open (path, SQLITE_OPEN_READWRITE, NULL) : NULL;
  gboolean is_unused = FALSE;

  if (db) {
    fc_db_script (db,
        "PRAGMA busy_timeout = 0; PRAGMA secure_delete = ON;"
        "DELETE FROM sources WHERE id NOT IN (SELECT source FROM runs)");
    is_unused = fc_db_run (db, "SELECT NOT EXISTS (SELECT * FROM runs)", "") != 0;
    fc_db_script (db, "PRAGMA journal_mode = DELETE");
    fc_db_close (db);
  }
  if (is_unused || (folder->was_made && !folder->is_ready))
    g_unlink (path);
  if (folder->was_made)
    g_rmdir (folder->path); /* only if it is empty */
}

void
fc_store_close (FcStore *store)
{
  g_clear_pointer (&store->db, fc_db_close);
  if (store->folder)
    fc_folder_release (store->folder, tidy);
  g_free (store->database_path);
  g_free (store->location);
  g_free (store);
}

GRecMutexLocker *
fc_store_lock_updates (FcStore *store)
{
  return store->folder ? g_rec_mutex_locker_new (&store->folder->update_lock) : NULL;
}

char *
fc_store_get_setting (FcStore *store, const char *name)
{
  char *value = NULL;
  sqlite3_stmt *rows =
      fc_db_query (store->db, "SELECT value FROM settings WHERE name = ?", "s", name);
  while (fc_db_next (store->db, rows))
    value = fc_db_text (rows, 0);
  return value;
}

void
fc_store_set_setting (FcStore *store, const char *name, const char *value)
{
  fc_db_run (store->db, "REPLACE INTO settings VALUES (?, ?)", "ss", name, value);
}

guint
fc_store_new_person (FcStore *store)
{
  return (guint) fc_db_run (store->db,
      "UPDATE settings SET value = value + 1 WHERE name = 'last-person' RETURNING value", "");
}

guint
fc_store_last_person (FcStore *store)
{
  return (guint) fc_db_run (store->db, "SELECT value FROM settings WHERE name = 'last-person'", "");
}
