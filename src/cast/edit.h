/* Turns what a user asks of a cast's people into corrections, and drops those that it outdates.
 * They take effect when they have been saved and the cast is next clustered. Tracks are indices
 * into the catalogue. The report page's model.js does the same by pointing. */
#pragma once

#include "cast/cast.h"

/* @name NULL takes the name away. */
void fc_edit_name (FcCast *cast, const FcPerson *person, const char *name);

void fc_edit_merge (FcCast *cast, const FcPerson *person, FcPerson *into);

/* Gives @track to the person of the track @target; with FC_NOBODY, to a new person. */
void fc_edit_move (FcCast *cast, guint track, guint target);

/* Parts @person's two least alike sides. @vectors has a row for each of the cast's tracks. */
gboolean fc_edit_split (
    FcCast *cast, const FcPerson *person, const FcMatrix *vectors, GError **error);

/* Drops all that was said of @person, and returns whether there was anything. */
gboolean fc_edit_forget (FcCast *cast, const FcPerson *person);
