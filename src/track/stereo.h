/* Makes one stream of tracks out of the two views' records. One thread at a time may use it. */
#pragma once

#include "track/rig.h"

typedef struct FcStereo FcStereo;

FcStereo *fc_stereo_new (const FcRigParams *params);
void fc_stereo_free (FcStereo *stereo);

/* Takes one moment: the records that show it, of which one may be NULL. Returns its record, with
 * both views' boxes and no ended tracks yet; the caller owns it. Fails once it is clear that the
 * views are not of the same scene. */
FcRecord *fc_stereo_add_moment (
    FcStereo *stereo, const FcRecord *left, const FcRecord *right, GError **error);

/* Takes the tracks that ended at @record. Call it once for each record of each view, in order,
 * after the record's moments, and also for a record that is in no moment. */
void fc_stereo_add_ended (FcStereo *stereo, const FcRecord *record, FcView view);

/* Ends all tracks. Fails as fc_stereo_add_moment() does. */
gboolean fc_stereo_finish (FcStereo *stereo, GError **error);

/* Moves the tracks that are complete into @record, which is about to be handed on. */
void fc_stereo_collect (FcStereo *stereo, FcRecord *record);
