/* A connection to a cast's store, for one thread at a time. Each track is committed as it comes,
 * through a write-ahead log, so readers work during a run and a crash loses only what was open. */
#pragma once

#include "store/database.h"
#include "store/folder.h"

typedef enum {
  FC_STORE_READ,
  FC_STORE_CHANGE, /* an existing cast */
  FC_STORE_CREATE, /* the same, or a new one */
} FcStoreMode;

typedef struct {
  FcDatabase *db;
  char *location;   /* the folder; NULL for a store in memory */
  FcFolder *folder; /* NULL for that, and for a reader */
  char *database_path;
} FcStore;

/* @location NULL makes a store in memory. A store that is damaged, newer or not ours is refused
 * and left as it is. */
FcStore *fc_store_open (const char *location, FcStoreMode mode, GError **error);

/* Another connection to the store that @store writes, for another thread. */
FcStore *fc_store_open_again (const FcStore *store, GError **error);

/* A new cast in which nothing was stored is removed again. */
void fc_store_close (FcStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcStore, fc_store_close)

/* Keeps the process's other pipelines from erasing tracks or rewriting people and reports until
 * the result is freed. NULL if there can be no others. */
GRecMutexLocker *fc_store_lock_updates (FcStore *store);

/* NULL if it is not set. The caller frees it. */
char *fc_store_get_setting (FcStore *store, const char *name);
void fc_store_set_setting (FcStore *store, const char *name, const char *value);

/* An id that no person of this cast has had. Call it inside a write transaction. */
guint fc_store_new_person (FcStore *store);

/* The highest id given so far. */
guint fc_store_last_person (FcStore *store);
