/* Decides which view of a frame is looked at when nobody declared its packing. To take a mono frame
 * for packed would lose half its faces, so frames are looked at whole until faces prove otherwise.
 */
#pragma once

#include "track/follower.h"
#include "track/scout.h"

/* Each layout is FC_LAYOUT_MONO if there is none. */
typedef struct {
  FcLayout current;   /* in which frames are looked at */
  FcLayout suspected; /* from the shot's halves */
  FcLayout proven;    /* the last that faces bore out */
  gint64 next_guess;  /* the frame at which to compare the halves again */
} FcUnpacker;

#define FC_UNPACKER_INIT ((FcUnpacker){ FC_LAYOUT_MONO, FC_LAYOUT_MONO, FC_LAYOUT_MONO, -1 })

/* The layout to make current at @held, which is @frame: the proven one holds in each shot whose
 * halves agree with it. Call it for every frame, in order. Looks are @step_frames apart. */
FcLayout fc_unpacker_review (FcUnpacker *unpacker, const FcHeldFrame *held, gint64 frame,
    gboolean starts_shot, gint64 step_frames);

/* Makes a packing current if the faces that @follower has in the held @frame bear it out. */
void fc_unpacker_prove (FcUnpacker *unpacker, const FcFollower *follower, gint64 frame);

/* The same from a fresh look at one view, if a packing is suspected and @follower has no face: the
 * whole frame shows faces smaller, or squeezed. @scout and @follower are copies, to look with. */
gboolean fc_unpacker_probe (FcUnpacker *unpacker, FcScout scout, FcFollower follower, gint64 frame,
    FcOccasion occasion, GError **error);

/* Sets @held's image to its view in the current layout. */
void fc_unpacker_select (const FcUnpacker *unpacker, FcHeldFrame *held);
