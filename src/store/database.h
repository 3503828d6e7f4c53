/* A thin layer over one SQLite connection, for one thread at a time.
 *
 * The first failure is remembered and makes later calls do nothing, so a series of statements
 * needs one check, at its end: fc_db_check() or fc_db_commit(). */
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct FcDatabase FcDatabase;

/* @flags: SQLITE_OPEN_*. */
FcDatabase *fc_db_open (const char *path, int flags, GError **error);
void fc_db_close (FcDatabase *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcDatabase, fc_db_close)

/* Any number of statements, without parameters. */
void fc_db_script (FcDatabase *db, const char *sql);

/* Starts @sql, a string constant, with a parameter for each letter of @types: i gint64, u guint,
 * d double (NaN is NULL), s text or NULL, b GBytes or NULL. They are copied. Read the rows to the
 * end with fc_db_next(). */
sqlite3_stmt *fc_db_query (FcDatabase *db, const char *sql, const char *types, ...);
gboolean fc_db_next (FcDatabase *db, sqlite3_stmt *rows);

/* The same for a statement with at most one value. Returns that, or 0. */
gint64 fc_db_run (FcDatabase *db, const char *sql, const char *types, ...);

char *fc_db_text (sqlite3_stmt *rows, int column);
/* NULL for an empty blob. */
GBytes *fc_db_bytes (sqlite3_stmt *rows, int column);

/* Records that a stored value makes no sense. */
void fc_db_damaged (FcDatabase *db, const char *what);

/* Reports the remembered failure, and forgets it. */
gboolean fc_db_check (FcDatabase *db, GError **error);

void fc_db_begin_read (FcDatabase *db);
void fc_db_begin_write (FcDatabase *db);
/* Rolls back instead if anything has failed. */
gboolean fc_db_commit (FcDatabase *db, GError **error);
