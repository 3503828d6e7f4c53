/* One track's rows in the store. A track is known by its row id, which is never used again.
 * Failures are remembered by the database: check there. */
#pragma once

#include "store/store.h"
#include "track/track.h"

/* The writers belong inside a write transaction. @seen_at: wall-clock microseconds, for
 * retention. @person: 0 for none. Returns the row. */
gint64 fc_store_add_track (
    FcStore *store, gint64 run, const FcTrack *track, gint64 seen_at, guint person);
void fc_store_add_samples (FcStore *store, gint64 row, const FcTrack *track);
/* The track's faces and portrait, which only the reports use. */
void fc_store_add_pictures (FcStore *store, gint64 row, const FcTrack *track);
void fc_store_add_link (
    FcStore *store, gint64 row, gint64 other_row, FcLinkKind kind, float seconds);
void fc_store_set_person (FcStore *store, gint64 row, guint person);

/* FcFace, by frame. Empty on failure. */
GArray *fc_store_read_faces (FcStore *store, gint64 row);
/* A track with only its samples filled in; none if it has been erased. */
FcTrack *fc_store_read_samples (FcStore *store, gint64 row);
GBytes *fc_store_read_portrait (FcStore *store, gint64 row);

/* One number for how well the track's samples show who it is: 0 to 1. */
float fc_track_quality (const FcTrack *track);
