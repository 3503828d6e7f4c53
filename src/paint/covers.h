/* From the hidden faces of a run of frames to the areas to cover in each, with margins in space
 * and time: a face is on screen a little before the detector can tell, and a little after. */
#pragma once

#include "paint/mark.h"
#include "track/record.h"

typedef struct FcCovers FcCovers;

/* @margin: added on each side, as a share of the face's size. @hold: how long a cover comes before
 * a track and stays after it. */
FcCovers *fc_covers_new (float margin, FcTime hold);
void fc_covers_free (FcCovers *covers);

/* The most frames that wait, when each lasts @frame_duration. */
guint fc_covers_delay_frames (FcTime hold, FcTime frame_duration);

/* The next frame. Takes @hidden, its FcMarks. */
void fc_covers_push (FcCovers *covers, const FcRecord *record, GArray *hidden);

/* Whether all that bears on the oldest waiting frame has been pushed. */
gboolean fc_covers_is_ready (const FcCovers *covers);

/* The FcBoxes to cover in that frame, ready or not, as shares of it. The caller frees them. */
GArray *fc_covers_pop (FcCovers *covers);
