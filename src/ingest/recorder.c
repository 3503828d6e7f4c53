#include "ingest/recorder.h"

#include "base/courtesy.h"
#include "base/order.h"
#include "ingest/retention.h"
#include "report/reports.h"

/* About 15 MB of samples. It takes a crowd leaving at one cut without holding up the frames. */
#define MAX_QUEUED_JOBS 256
/* A run's length is stored this often, in time of programme. */
#define PROGRESS_INTERVAL FC_SECOND

/* A track, or else the run's progress. */
typedef struct {
  FcTrack *track;
  gint64 wall_clock; /* microseconds */
  gint64 frames;
  FcTime duration;
  gboolean has_mark, wants_snapshot;
  FcClockMark mark;
} Job;

struct FcRecorder {
  FcStore *store; /* with the intake, the worker's while it runs */
  FcSettings settings;
  FcIntake *intake;
  FcSnapshots *snapshots;
  FcRunParams params; /* its pointers to the caller's data do not outlast fc_recorder_begin() */
  gint64 run, began_at;
  Job progress;
  FcTime elapsed, next_progress, next_snapshot; /* of programme, whatever the timestamps do */
  GThread *worker;
  GMutex lock; /* guards the rest */
  GCond changed;
  GQueue jobs;
  gboolean is_stopping;
  GError *failure;
};

static void
job_free (gpointer data)
{
  Job *job = data;
  g_clear_pointer (&job->track, fc_track_unref);
  g_free (job);
}

static gint64
erase_before (const FcRecorder *recorder, gint64 now)
{
  return recorder->params.retention > 0 ? now - recorder->params.retention / 1000 : 0;
}

static gboolean
do_job (FcRecorder *recorder, const Job *job, GError **error)
{
  if (job->track)
    return fc_intake_add (recorder->intake, recorder->run, job->track, job->wall_clock, error);

  fc_db_begin_write (recorder->store->db);
  fc_run_set_progress (recorder->store, recorder->run, job->frames, job->duration);
  if (job->has_mark)
    fc_run_add_mark (recorder->store, recorder->run, &job->mark);
  if (!fc_db_commit (recorder->store->db, error))
    return FALSE;
  if (job->wants_snapshot)
    fc_snapshots_request (recorder->snapshots, erase_before (recorder, job->wall_clock));
  return TRUE;
}

/* Snapshots go by the programme, but faces must expire when the signal is lost too. */
static void
wait_for_change (FcRecorder *recorder)
{
  const FcRunParams *params = &recorder->params;

  if (params->retention == 0 || !recorder->snapshots)
    g_cond_wait (&recorder->changed, &recorder->lock);
  else if (!g_cond_wait_until (&recorder->changed, &recorder->lock,
               g_get_monotonic_time () + (params->snapshot_interval + PROGRESS_INTERVAL) / 1000))
    fc_snapshots_request (recorder->snapshots, erase_before (recorder, g_get_real_time ()));
}

static Job *
next_job (FcRecorder *recorder)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recorder->lock);
  while (recorder->jobs.length == 0 && !recorder->is_stopping)
    wait_for_change (recorder);
  g_cond_broadcast (&recorder->changed);
  /* What is left at the end must be waited for, so this queue is to stay far below its limit. */
  fc_courtesy_note_backlog (
      recorder->jobs.length, recorder->is_stopping ? 0 : MAX_QUEUED_JOBS / 16);
  return g_queue_pop_head (&recorder->jobs);
}

static gpointer
work (gpointer data)
{
  FcRecorder *recorder = data;
  GError *error = NULL;

  /* Reading a large cast's people takes a while, so it is done here, not where frames wait. */
  if (recorder->params.placed)
    fc_intake_start_placing (
        recorder->intake, recorder->params.placed, recorder->params.context, &error);
  for (Job *job; !error && (job = next_job (recorder)); job_free (job))
    do_job (recorder, job, &error);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recorder->lock);
  recorder->failure = error;
  g_cond_broadcast (&recorder->changed);
  return NULL;
}

static gboolean
check_failure (const FcRecorder *recorder, GError **error)
{
  if (recorder->failure)
    g_propagate_error (error, g_error_copy (recorder->failure));
  return !recorder->failure;
}

static gboolean
enqueue (FcRecorder *recorder, Job job, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recorder->lock);
  while (recorder->jobs.length >= MAX_QUEUED_JOBS && !recorder->failure)
    g_cond_wait (&recorder->changed, &recorder->lock);
  g_queue_push_tail (&recorder->jobs, g_memdup2 (&job, sizeof job));
  g_cond_broadcast (&recorder->changed);
  return check_failure (recorder, error);
}

static void
stop_threads (FcRecorder *recorder)
{
  g_mutex_lock (&recorder->lock);
  recorder->is_stopping = TRUE;
  g_cond_broadcast (&recorder->changed);
  g_mutex_unlock (&recorder->lock);
  g_clear_pointer (&recorder->worker, g_thread_join);
  g_clear_pointer (&recorder->snapshots, fc_snapshots_free);
}

FcRecorder *
fc_recorder_new (const char *location, const FcSettings *settings, GError **error)
{
  g_autoptr (FcRecorder) recorder = g_new0 (FcRecorder, 1);
  g_autoptr (GArray) corrections = NULL;

  g_mutex_init (&recorder->lock);
  g_cond_init (&recorder->changed);
  recorder->settings = fc_settings_copy (settings);
  if (!(recorder->store = fc_store_open (location, FC_STORE_CREATE, error)) ||
      !(corrections = fc_corrections_load (recorder->store->location, error)) ||
      !(recorder->intake = fc_intake_new (recorder->store, settings, error)))
    return NULL;
  return g_steal_pointer (&recorder);
}

void
fc_recorder_free (FcRecorder *recorder)
{
  stop_threads (recorder);
  g_queue_clear_full (&recorder->jobs, job_free);
  g_clear_pointer (&recorder->intake, fc_intake_free);
  g_clear_pointer (&recorder->store, fc_store_close);
  g_clear_error (&recorder->failure);
  fc_settings_clear (&recorder->settings);
  g_cond_clear (&recorder->changed);
  g_mutex_clear (&recorder->lock);
  g_free (recorder);
}

gboolean
fc_recorder_begin (FcRecorder *recorder, const FcRunParams *params, GError **error)
{
  recorder->params = *params;
  recorder->began_at = g_get_real_time ();
  recorder->next_snapshot = params->snapshot_interval;
  if ((params->corrections_path &&
          !fc_corrections_import (recorder->store, params->corrections_path, error)) ||
      !(recorder->run = fc_run_begin (recorder->store, params->origin, &params->facts, error)))
    return FALSE;
  if (params->snapshot_interval > 0 &&
      !(recorder->snapshots = fc_snapshots_new (recorder->store, &recorder->settings,
            recorder->intake, params->snapshot_done, params->context, error)))
    return FALSE;
  recorder->worker = g_thread_new ("fc-recorder", work, recorder);
  return TRUE;
}

gboolean
fc_recorder_add_frame (FcRecorder *recorder, gint64 frame, FcTime time, FcTime duration,
    const FcClockMark *mark, GPtrArray *ended, GError **error)
{
  Job *progress = &recorder->progress;

  recorder->elapsed += duration;
  progress->frames = frame + 1;
  progress->duration = MAX (progress->duration, time + duration);
  /* A live stream that is replayed faster than it happened ages as fast. */
  progress->wall_clock = MAX (g_get_real_time (),
      recorder->params.facts.is_live ? recorder->began_at + recorder->elapsed / 1000 : 0);
  for (guint i = 0; i < ended->len; i++) {
    const FcTrack *track = ended->pdata[i];
    progress->frames = MAX (progress->frames, fc_track_last_face (track)->frame + 1);
    progress->duration = MAX (progress->duration, track->end);
    if (!enqueue (recorder,
            (Job){ .track = fc_track_ref (ended->pdata[i]), .wall_clock = progress->wall_clock },
            error))
      return FALSE;
  }

  Job job = *progress;
  job.wants_snapshot = recorder->snapshots && recorder->elapsed >= recorder->next_snapshot;
  if (!mark && !job.wants_snapshot && recorder->elapsed < recorder->next_progress)
    return TRUE;
  if ((job.has_mark = mark != NULL))
    job.mark = *mark;
  if (job.wants_snapshot)
    recorder->next_snapshot = recorder->elapsed + recorder->params.snapshot_interval;
  recorder->next_progress = recorder->elapsed + PROGRESS_INTERVAL;
  return enqueue (recorder, job, error);
}

gboolean
fc_recorder_finish (FcRecorder *recorder, FcRunState state, gboolean *is_kept, GError **error)
{
  gint64 limit = erase_before (recorder, recorder->progress.wall_clock);

  enqueue (recorder, recorder->progress, NULL);
  stop_threads (recorder);
  g_clear_pointer (&recorder->intake, fc_intake_free); /* clustering can use its network */
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (recorder->store);
  return check_failure (recorder, error) &&
      (!limit || fc_retention_apply (recorder->store, limit, error)) &&
      fc_run_finish (recorder->store, recorder->run, state, is_kept, error);
}

void
fc_recorder_abandon (FcRecorder *recorder)
{
  stop_threads (recorder);
  fc_run_drop (recorder->store, recorder->run);
}

FcCast *
fc_recorder_publish (FcRecorder *recorder, GError **error)
{
  return fc_cast_update (recorder->store, &recorder->settings, NULL, error);
}
