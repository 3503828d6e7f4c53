/* Copies one cast's sources into another. */
#pragma once

#include "store/store.h"

/* Adds the sources of @from to @into, all or none. One that @into has already, by path and size,
 * is left as it is, unless that reading of it was incomplete; a file of another size at the same
 * path is another source. The tracks come without people. Puts into @names (text to text) the
 * name that each source has in @into, by the one it had. */
gboolean fc_store_join (FcStore *into, FcStore *from, GHashTable *names, GError **error);
