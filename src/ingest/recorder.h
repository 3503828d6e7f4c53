/* Records one run into a cast. The caller's thread only queues; a worker embeds and stores.
 * One thread at a time may call it. The callbacks come on other threads. */
#pragma once

#include "ingest/snapshots.h"

typedef struct FcRecorder FcRecorder;

typedef struct {
  const FcOrigin *origin;
  FcRunFacts facts;
  const char *corrections_path; /* NULL, or a file whose rows are added to the cast's */
  FcTime snapshot_interval;     /* of programme; 0 for no snapshots */
  FcTime retention;             /* of live tracks; 0 keeps them */
  FcPlacedFunc placed;          /* NULL unless each track is to be placed as it comes */
  FcSnapshotFunc snapshot_done;
  gpointer context;
} FcRunParams;

/* Opens the cast, and fails early on all that would fail at the end. @location may be NULL. */
FcRecorder *fc_recorder_new (const char *location, const FcSettings *settings, GError **error);

/* A run that was not finished stays in the store as a crash would leave it. */
void fc_recorder_free (FcRecorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcRecorder, fc_recorder_free)

gboolean fc_recorder_begin (FcRecorder *recorder, const FcRunParams *params, GError **error);

/* Notes a frame, with its @mark or NULL, and queues the FcTracks that @ended. Blocks while the
 * queue is full. Fails once the worker has. */
gboolean fc_recorder_add_frame (FcRecorder *recorder, gint64 frame, FcTime time, FcTime duration,
    const FcClockMark *mark, GPtrArray *ended, GError **error);

/* Stores all that is queued and ends the run. See fc_run_finish() for @is_kept. */
gboolean fc_recorder_finish (
    FcRecorder *recorder, FcRunState state, gboolean *is_kept, GError **error);

/* Ends the run as if it had never begun. */
void fc_recorder_abandon (FcRecorder *recorder);

/* After the run has been finished: clusters, and writes the reports. */
FcCast *fc_recorder_publish (FcRecorder *recorder, GError **error);
