#include "ingest/snapshots.h"

#include "ingest/retention.h"
#include "report/reports.h"
#include "store/erase.h"

#include <malloc.h>
#include <sys/resource.h>

/* However large the cast grows, snapshots take at most a quarter of the time, and give way to the
 * threads that carry the programme. */
#define REST_PER_WORK 3
#define NICENESS 10

struct FcSnapshots {
  FcStore *store;
  const FcSettings *settings;
  FcIntake *intake;
  FcSnapshotFunc done;
  gpointer context;
  GThread *thread;
  GMutex lock; /* guards the rest */
  GCond changed;
  gboolean is_requested, is_stopping;
  gint64 erase_before;
};

static void
take_snapshot (FcSnapshots *snapshots, gint64 erase_before)
{
  FcStore *store = snapshots->store;
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);
  g_autoptr (GError) error = NULL;
  g_autoptr (FcCast) cast = NULL;
  FcGallery *gallery = NULL;
  guint last_person = fc_store_last_person (store);

  if (!erase_before || fc_retention_apply (store, erase_before, &error))
    cast = fc_cast_update (store, snapshots->settings, &gallery, &error);
  if (gallery)
    fc_intake_offer_gallery (snapshots->intake, gallery, last_person);
  if (cast && erase_before)
    fc_store_purge_log (store, &error);
  snapshots->done (cast, error, snapshots->context);
}

static gpointer
serve (gpointer data)
{
  FcSnapshots *snapshots = data;
  gint64 rested_at = 0;

  setpriority (PRIO_PROCESS, 0, NICENESS); /* on Linux, of this thread and those it starts */
  g_mutex_lock (&snapshots->lock);
  while (!snapshots->is_stopping) {
    gint64 started = g_get_monotonic_time (), erase_before = snapshots->erase_before;
    if (!snapshots->is_requested) {
      g_cond_wait (&snapshots->changed, &snapshots->lock);
    } else if (started < rested_at) {
      g_cond_wait_until (&snapshots->changed, &snapshots->lock, rested_at);
    } else {
      snapshots->is_requested = FALSE;
      g_mutex_unlock (&snapshots->lock);
      take_snapshot (snapshots, erase_before);
      malloc_trim (0);
      rested_at = started + (1 + REST_PER_WORK) * (g_get_monotonic_time () - started);
      g_mutex_lock (&snapshots->lock);
    }
  }
  g_mutex_unlock (&snapshots->lock);
  return NULL;
}

FcSnapshots *
fc_snapshots_new (const FcStore *store, const FcSettings *settings, FcIntake *intake,
    FcSnapshotFunc done, gpointer context, GError **error)
{
  FcStore *own_store = fc_store_open_again (store, error);
  if (!own_store)
    return NULL;

  FcSnapshots *snapshots = g_new (FcSnapshots, 1);
  *snapshots = (FcSnapshots){
    .store = own_store, .settings = settings, .intake = intake, .done = done, .context = context
  };
  g_mutex_init (&snapshots->lock);
  g_cond_init (&snapshots->changed);
  snapshots->thread = g_thread_new ("fc-snapshots", serve, snapshots);
  return snapshots;
}

void
fc_snapshots_free (FcSnapshots *snapshots)
{
  g_mutex_lock (&snapshots->lock);
  snapshots->is_stopping = TRUE;
  g_cond_signal (&snapshots->changed);
  g_mutex_unlock (&snapshots->lock);
  g_thread_join (snapshots->thread);
  g_cond_clear (&snapshots->changed);
  g_mutex_clear (&snapshots->lock);
  fc_store_close (snapshots->store);
  g_free (snapshots);
}

void
fc_snapshots_request (FcSnapshots *snapshots, gint64 erase_before)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&snapshots->lock);
  snapshots->is_requested = TRUE;
  snapshots->erase_before = erase_before;
  g_cond_signal (&snapshots->changed);
}
