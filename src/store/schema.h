/* The store's format. docs/cast.md describes it. A change needs a new version and a migration. */
#pragma once

#include "store/database.h"

#define FC_STORE_FORMAT 1

/* Accepts our format, and an empty database, for which it sets @is_empty. Writes nothing. */
gboolean fc_schema_check (FcDatabase *db, const char *path, gboolean *is_empty, GError **error);

gboolean fc_schema_create (FcDatabase *db, GError **error);
