/* One face as both views see it: at most one mono track of each at a time. */
#pragma once

#include "track/rig.h"

typedef struct {
  FcFace face;
  gboolean has_frame[FC_N_VIEWS]; /* the view was there to be looked at */
  FcPoint shift;                  /* if it is paired */
} FcCoupleFace;

typedef struct {
  guint64 id, previous;
  guint64 mono[FC_N_VIEWS];  /* the open tracks' ids, or 0 */
  FcTime joined[FC_N_VIEWS]; /* when each began to be trusted; older samples are another's */
  guint n_misfits;           /* frames in a row in which the two did not suit each other */
  guint n_paired, n_alone, n_excused; /* frames, over all pieces */
  FcPoint shift;                      /* the latest */
  FcTime end;
  GArray *faces;     /* FcCoupleFace, since the last piece */
  FcTrack *gathered; /* holds the samples since the last piece, or else that piece's last */
  gboolean has_new_samples;
} FcCouple;

FcCouple *fc_couple_new (guint64 id);
void fc_couple_free (FcCouple *couple);

/* Appends this frame's face, and returns it with a gap in one view bridged. */
FcFace fc_couple_add_face (FcCouple *couple, const FcRig *rig, FcCoupleFace seen, FcTime end);

/* Takes the samples of a @piece of its mono track in @view. */
void fc_couple_add_samples (FcCouple *couple, const FcTrack *piece, FcView view);

/* Takes in @other, the same face, whose open track is in the view that @couple lacks. */
void fc_couple_absorb (FcCouple *couple, const FcCouple *other, const FcRig *rig);

/* The faces so far as a track, with gaps bridged; NULL if only one view ever saw the face while
 * the other should have. The serial and the size are left to the caller. */
FcTrack *fc_couple_take_piece (FcCouple *couple, const FcRig *rig);
