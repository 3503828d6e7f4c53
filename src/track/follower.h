/* Follows faces from look to look: matches what the detector sees to the trails, finds to the
 * frame where a face left, and traces a new face back to where it came in. */
#pragma once

#include "track/reel.h"
#include "track/trail.h"
#include "vision/detector.h"

typedef struct {
  FcDetector *detector;
  FcReel *reel;
  GPtrArray *trails;  /* FcTrail, oldest first */
  gint64 shot_start;  /* no trail is traced back past this frame */
  gint64 step_frames; /* from look to look */
  float min_face_px;  /* upright; no trail starts from a smaller face */
} FcFollower;

/* Looks at the held @frame. @scanned: the FcDetections of a scan of it, or NULL if there was
 * none, in which case no new face is found. */
gboolean fc_follower_look (FcFollower *follower, gint64 frame, GArray *scanned, GError **error);

/* The same for a @frame in which someone else found the faces. Those are believed, and no others
 * are sought; the detector only adds landmarks to @marked. */
gboolean fc_follower_take (FcFollower *follower, gint64 frame, GArray *marked, GError **error);

/* Whether two faces are about to cross, so that a look is needed sooner than usual. */
gboolean fc_follower_expects_crossing (const FcFollower *follower, gint64 frame);

/* Ends all trails where they were last seen. */
void fc_follower_close_all (FcFollower *follower);

/* Frees all but the oldest @n_kept trails, ends those, and starts a shot at the first held frame
 * after them. For when the frames are to be seen in other upright pixels. */
void fc_follower_start_again (FcFollower *follower, guint n_kept);

/* An FcBox in buffer pixels for each face that it follows in the held @frame. */
GArray *fc_follower_boxes_at (const FcFollower *follower, gint64 frame);
