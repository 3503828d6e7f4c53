/* Clustering gives each track its likeliest person, and may split one person in two. To show a face
 * while another is hidden takes more than that: these withdraw the tracks that leave room for
 * doubt.
 */
#pragma once

#include "cast/cast.h"

/* @may_show has a flag for each of @cast's tracks, and these only clear them. A cast without
 * embeddings gives no grounds for doubt. A failure to read is remembered by the store's database.
 */

/* Clears those that might be of one of the @hidden FcPersons. */
void fc_doubt_lookalikes (
    FcStore *store, const FcCast *cast, const GPtrArray *hidden, gboolean *may_show);

/* Clears those that are not like the rest of their own person. */
void fc_doubt_strays (FcStore *store, const FcCast *cast, gboolean *may_show);
