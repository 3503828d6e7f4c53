/* Frames in, the same frames out with their records, about half a second later.
 *
 * The delay is what lets a face have a box from its very first frame while the detector looks at
 * only one frame in several. The result depends on the frames and the calls alone, never on timing.
 * One thread at a time may use a tracker. */
#pragma once

#include "track/packing.h"
#include "track/record.h"
#include "track/reel.h"
#include "vision/detector.h"

typedef struct {
  guint interval_frames; /* between scans of the whole frame; 0 adapts */
  guint min_face_px;     /* 0 is about 40 at 720p and 1080p, and follows the frame's size beyond */
  guint samples;         /* kept for each piece of a track; 1 to FC_MAX_SAMPLES */
} FcTrackerParams;

extern const FcTrackerParams fc_tracker_defaults;

typedef struct FcTracker FcTracker;

/* Takes @detector. */
FcTracker *fc_tracker_new (const FcTrackerParams *params, FcDetector *detector);
void fc_tracker_free (FcTracker *tracker);

/* The most frames that it holds, when each lasts @frame_duration. */
guint fc_tracker_delay_frames (FcTime frame_duration);

/* Takes @frame's marks. Its pixels must stay until it is popped or flushed. Pop all that is ready
 * after each push. */
gboolean fc_tracker_push (FcTracker *tracker, const FcFrame *frame, GError **error);

/* Ends all tracks and makes all frames ready. @is_end: no frame will follow. */
gboolean fc_tracker_drain (FcTracker *tracker, gboolean is_end, GError **error);

/* If the oldest frame is ready, lets go of it and gives the caller its @record. */
gboolean fc_tracker_pop (FcTracker *tracker, FcRecord **record);

/* Drops the held frames. Open tracks end at the last frame popped, and go out with the next. */
void fc_tracker_flush (FcTracker *tracker);

/* From now on holds fewer frames than it does now, if it can, and looks more often to make up for
 * it. For when no more can come until some have left. */
gboolean fc_tracker_hold_fewer (FcTracker *tracker, GError **error);

/* To catch up with a live source: looks at 1 / @haste as many frames. 1 is normal. */
void fc_tracker_set_haste (FcTracker *tracker, guint haste);

/* The last packing that it found without being told, or FC_LAYOUT_MONO. */
FcLayout fc_tracker_proven_layout (const FcTracker *tracker);
