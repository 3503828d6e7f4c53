/* The right to write a cast folder. One process at a time has it, and all its pipelines share it.
 * It is a lock on the folder itself, so the system gives it back when the process dies. */
#pragma once

#include <glib.h>

#define FC_DATABASE_NAME "cast.db"

typedef struct {
  char *path;            /* absolute */
  gboolean was_made;     /* by us, so it may go again if nothing is stored */
  gboolean is_ready;     /* its database has been checked; guarded by update_lock */
  GRecMutex update_lock; /* held while tracks are erased, or people and reports are rewritten */
  /* private */
  int descriptor;
  guint users;
} FcFolder;

typedef void (*FcFolderFunc) (FcFolder *folder);

/* Makes the folder if need be. Refuses one that holds other things than a cast, and, with
 * FC_ERROR_BUSY, one that another process has. Thread-safe. */
FcFolder *fc_folder_acquire (const char *path, GError **error);

/* For the last user, calls @on_last before the lock is given up. */
void fc_folder_release (FcFolder *folder, FcFolderFunc on_last);
