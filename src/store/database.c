#include "store/database.h"

#include "base/error.h"

#include <math.h>

/* Writers are in one process and their transactions are short, but for erasing a large source. */
#define BUSY_TIMEOUT_MS 60000

struct FcDatabase {
  sqlite3 *connection;
  char *path;
  GHashTable *statements; /* by the address of their text */
  GError *failure;
};

static gboolean
note (FcDatabase *db, int status)
{
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE || db->failure)
    return !db->failure;
  int system_error = sqlite3_system_errno (db->connection);
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
    fc_db_damaged (db, sqlite3_errstr (status));
  else
    g_set_error (&db->failure, FC_ERROR, FC_ERROR_STORE, "Cannot use %s: %s%s%s", db->path,
        sqlite3_errmsg (db->connection), system_error ? ": " : "",
        system_error ? g_strerror (system_error) : "");
  return FALSE;
}

void
fc_db_damaged (FcDatabase *db, const char *what)
{
  if (!db->failure)
    g_set_error (
        &db->failure, FC_ERROR, FC_ERROR_STORE, "The store %s is damaged: %s", db->path, what);
}

static void
finalize (gpointer statement)
{
  sqlite3_finalize (statement);
}

FcDatabase *
fc_db_open (const char *path, int flags, GError **error)
{
  g_autoptr (FcDatabase) db = g_new0 (FcDatabase, 1);

  db->path = g_strdup (path);
  db->statements = g_hash_table_new_full (NULL, NULL, NULL, finalize);
  if (note (db, sqlite3_open_v2 (path, &db->connection, flags | SQLITE_OPEN_NOMUTEX, NULL)))
    sqlite3_busy_timeout (db->connection, BUSY_TIMEOUT_MS);
  return fc_db_check (db, error) ? g_steal_pointer (&db) : NULL;
}

void
fc_db_close (FcDatabase *db)
{
  g_hash_table_unref (db->statements);
  sqlite3_close (db->connection);
  g_clear_error (&db->failure);
  g_free (db->path);
  g_free (db);
}

void
fc_db_script (FcDatabase *db, const char *sql)
{
  if (!db->failure)
    note (db, sqlite3_exec (db->connection, sql, NULL, NULL, NULL));
}

static int
bind (sqlite3_stmt *statement, int index, char type, va_list *values)
{
  GBytes *bytes;
  switch (type) {
    case 'i':
      return sqlite3_bind_int64 (statement, index, va_arg (*values, gint64));
    case 'u':
      return sqlite3_bind_int64 (statement, index, (gint64) va_arg (*values, guint));
    case 'd':
      return sqlite3_bind_double (statement, index, va_arg (*values, double));
    case 's':
      return sqlite3_bind_text (
          statement, index, va_arg (*values, const char *), -1, SQLITE_TRANSIENT);
    default:
      bytes = va_arg (*values, GBytes *);
      return sqlite3_bind_blob64 (statement, index, bytes ? g_bytes_get_data (bytes, NULL) : NULL,
          bytes ? g_bytes_get_size (bytes) : 0, SQLITE_TRANSIENT);
  }
}

static sqlite3_stmt *
start (FcDatabase *db, const char *sql, const char *types, va_list *values)
{
  sqlite3_stmt *statement = g_hash_table_lookup (db->statements, sql);

  if (db->failure ||
      (!statement && !note (db, sqlite3_prepare_v2 (db->connection, sql, -1, &statement, NULL))))
    return NULL;
  if (!g_hash_table_contains (db->statements, sql))
    g_hash_table_insert (db->statements, (gpointer) sql, statement);
  sqlite3_reset (statement);
  for (int i = 0; types[i]; i++)
    note (db, bind (statement, i + 1, types[i], values));
  return statement;
}

sqlite3_stmt *
fc_db_query (FcDatabase *db, const char *sql, const char *types, ...)
{
  va_list values;
  va_start (values, types);
  sqlite3_stmt *statement = start (db, sql, types, &values);
  va_end (values);
  return statement;
}

gboolean
fc_db_next (FcDatabase *db, sqlite3_stmt *rows)
{
  int status = db->failure ? SQLITE_DONE : sqlite3_step (rows);
  if (status == SQLITE_ROW)
    return TRUE;
  note (db, status);
  sqlite3_reset (rows);
  return FALSE;
}

gint64
fc_db_run (FcDatabase *db, const char *sql, const char *types, ...)
{
  gint64 value = 0;
  va_list values;

  va_start (values, types);
  sqlite3_stmt *statement = start (db, sql, types, &values);
  va_end (values);
  while (fc_db_next (db, statement))
    value = sqlite3_column_int64 (statement, 0);
  return value;
}

char *
fc_db_text (sqlite3_stmt *rows, int column)
{
  return g_strdup ((const char *) sqlite3_column_text (rows, column));
}

GBytes *
fc_db_bytes (sqlite3_stmt *rows, int column)
{
  const void *data = sqlite3_column_blob (rows, column);
  return data ? g_bytes_new (data, sqlite3_column_bytes (rows, column)) : NULL;
}

gboolean
fc_db_check (FcDatabase *db, GError **error)
{
  if (!db->failure)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&db->failure));
  return FALSE;
}

void
fc_db_begin_read (FcDatabase *db)
{
  fc_db_run (db, "BEGIN", "");
}

void
fc_db_begin_write (FcDatabase *db)
{
  fc_db_run (db, "BEGIN IMMEDIATE", "");
}

gboolean
fc_db_commit (FcDatabase *db, GError **error)
{
  fc_db_run (db, "COMMIT", "");
  if (db->failure && !sqlite3_get_autocommit (db->connection))
    sqlite3_exec (db->connection, "ROLLBACK", NULL, NULL, NULL);
  return fc_db_check (db, error);
}
