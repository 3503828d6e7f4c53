/* Names a cast's people from labelled portraits. */
#pragma once

#include "command.h"

/* @folder holds NAME.jpg, or NAME/ with any number of photos. Adds the corrections to @cast, and
 * tells the user of each photo that names nobody. A person who has a name keeps it. */
gboolean fc_name_from_photos (FcCast *cast, FcStore *store, const char *folder, GError **error);
