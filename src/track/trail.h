/* A face that is being followed: the frames where the detector saw it, and the way between. */
#pragma once

#include "track/track.h"
#include "vision/detection.h"
#include "vision/patch.h"

/* One sighting by the detector, in upright pixels. */
typedef struct {
  gint64 frame;
  FcDetection face;
  FcPatch patch;
  gboolean is_echo; /* nothing had changed, so this repeats the key before, patch and all */
} FcKey;

typedef enum {
  FC_TRAIL_SEEN,   /* at the latest look */
  FC_TRAIL_LOST,   /* it may be found again while its last frame is held */
  FC_TRAIL_CLOSED, /* its shot is over */
} FcTrailState;

typedef enum {
  FC_BACKWARDS = -1,
  FC_FORWARDS = 1,
} FcDirection;

typedef struct {
  FcTrailState state;
  GArray *keys;   /* FcKey, by frame; never empty */
  FcTrack *piece; /* its frames that have been released; NULL before the first */
  FcTime first_seen;
} FcTrail;

FcTrail *fc_trail_new (const FcKey *key);
void fc_trail_free (FcTrail *trail);

/* The key at the end that faces @direction. */
const FcKey *fc_trail_end (const FcTrail *trail, FcDirection direction);

/* Adds a key beyond either end. */
void fc_trail_extend (FcTrail *trail, const FcKey *key);

/* Where it should be at a @frame beyond either end. */
FcBox fc_trail_predict (const FcTrail *trail, gint64 frame);

/* The last key at or before @frame, with the face's @box there; NULL beyond the ends. */
const FcKey *fc_trail_locate (const FcTrail *trail, gint64 frame, FcBox *box);

/* Frees the keys that no frame from @frame on needs. */
void fc_trail_forget_before (FcTrail *trail, gint64 frame);
