/* Writes down what the trails say of each frame as it leaves, and builds their tracks. */
#pragma once

#include "track/record.h"
#include "track/reel.h"

typedef struct {
  GPtrArray *trails; /* FcTrail; the finished ones are removed */
  guint samples;
  GPtrArray *ended; /* FcTrack, waiting for a frame to go with */
  guint64 last_id, last_serial;
} FcPublisher;

/* Frames must come in order, each once no trail can reach it any more. */
FcRecord *fc_publisher_release (FcPublisher *publisher, gint64 frame, const FcHeldFrame *held);

/* Ends every track at the last frame released. */
void fc_publisher_end_all (FcPublisher *publisher);
