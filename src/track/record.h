/* All that is known at one frame: who is in it, and which tracks are complete. It travels in
 * the frame's meta. Reference-counted, and never changed once it has been handed on. */
#pragma once

#include "track/track.h"
#include "vision/patch.h"

typedef struct {
  guint64 track; /* FcTrack.id */
  FcFace face;
  float score;
  FcPatch patch; /* as the detector last saw it */
  FcTime first_seen;
} FcSighting;

typedef struct {
  gint64 frame;
  FcTime time, duration;
  gboolean is_last;  /* the stream ends here */
  int width, height; /* of the buffer */
  FcBox view;        /* the part of the buffer that was looked at */
  FcPatch scene;     /* that part */
  GArray *sightings; /* FcSighting */
  GPtrArray *ended;  /* FcTrack */
  guint64 n_ended;   /* in the stream so far, with these: shows if frames were lost on the way */
} FcRecord;

FcRecord *fc_record_new (void);
FcRecord *fc_record_ref (FcRecord *record);
void fc_record_unref (FcRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcRecord, fc_record_unref)

/* The same frame, with no sightings and no tracks. */
FcRecord *fc_record_copy_frame (const FcRecord *record);

static inline FcSighting *
fc_record_sighting (const FcRecord *record, guint index)
{
  return &g_array_index (record->sightings, FcSighting, index);
}
