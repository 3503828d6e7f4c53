#include "ingest/intake.h"

#include "base/order.h"
#include "cast/evidence.h"
#include "cluster/founding.h"
#include "store/embeddings.h"
#include "store/tracks.h"

/* Links reach back over the pieces that were on screen together, which is far fewer. */
#define REMEMBERED_PIECES 16384

typedef struct {
  guint64 serial;
  gint64 row;
  guint person;
} StoredPiece;

struct FcIntake {
  FcStore *store;
  FcDescriber *describer;
  float *vector;
  StoredPiece *recent; /* by serial, modulo REMEMBERED_PIECES */
  FcPlacedFunc placed;
  gpointer context;
  GMutex gallery_lock;
  FcGallery *gallery; /* NULL unless placing */
};

FcIntake *
fc_intake_new (FcStore *store, const FcSettings *settings, GError **error)
{
  FcEmbedder *embedder;
  if (!fc_settings_make_embedder (settings, &embedder, error))
    return NULL;

  FcIntake *intake = g_new0 (FcIntake, 1);
  intake->store = store;
  intake->describer = fc_describer_new (embedder);
  intake->vector = g_new (float, fc_describer_dimensions (intake->describer));
  intake->recent = g_new0 (StoredPiece, REMEMBERED_PIECES);
  g_mutex_init (&intake->gallery_lock);
  return intake;
}

void
fc_intake_free (FcIntake *intake)
{
  g_clear_pointer (&intake->gallery, fc_gallery_free);
  g_mutex_clear (&intake->gallery_lock);
  fc_describer_free (intake->describer);
  g_free (intake->recent);
  g_free (intake->vector);
  g_free (intake);
}

gboolean
fc_intake_start_placing (FcIntake *intake, FcPlacedFunc placed, gpointer context, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (intake->store);
  g_autoptr (FcCast) cast = fc_cast_load (intake->store, error);
  g_autoptr (FcMatrix) vectors = cast
      ? fc_evidence_load_vectors (intake->store, cast->catalogue, intake->describer, error)
      : NULL;
  if (!vectors)
    return FALSE;

  intake->placed = placed;
  intake->context = context;
  fc_intake_offer_gallery (
      intake, fc_gallery_new (cast, vectors, fc_describer_threshold (intake->describer)), 0);
  return TRUE;
}

void
fc_intake_offer_gallery (FcIntake *intake, FcGallery *gallery, guint last_person)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&intake->gallery_lock);
  g_autoptr (FcGallery) older = intake->gallery;

  if (older)
    fc_gallery_take_newcomers (gallery, older, last_person);
  intake->gallery = gallery;
}

static const StoredPiece *
recall (const FcIntake *intake, guint64 serial)
{
  const StoredPiece *piece = &intake->recent[serial % REMEMBERED_PIECES];
  return piece->serial == serial && piece->row ? piece : NULL;
}

/* Sets @name, which the caller frees. Call it inside the write transaction. */
static FcPlacement
place (FcIntake *intake, const FcTrack *track, char **name)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&intake->gallery_lock);
  g_autoptr (GArray) rivals = fc_array_new (guint);
  float quality = fc_track_quality (track),
        seconds = (float) fc_seconds (track->end - fc_track_face (track, 0)->time);
  guint before = 0;

  for (guint i = 0; i < track->links->len; i++) {
    const FcTrackLink *link = fc_array_at (track->links, FcTrackLink, i);
    const StoredPiece *other = recall (intake, link->serial);
    if (other && link->kind == FC_LINK_MUST)
      before = other->person;
    else if (other && link->seconds > seconds / 2)
      g_array_append_val (rivals, other->person);
  }
  FcMatch match = fc_gallery_match (intake->gallery, intake->vector, quality, rivals);
  float score_before = fc_gallery_score (intake->gallery, before, intake->vector);
  FcPlacement placement = { track, score_before != 0 ? before : match.person, NULL,
    score_before != 0 ? score_before : match.score, FALSE };

  if (!placement.person && fc_can_found (quality, seconds))
    placement = (FcPlacement){ track, fc_store_new_person (intake->store), NULL, 1, TRUE };
  if (placement.person)
    fc_gallery_add (
        intake->gallery, placement.person, intake->vector, fc_track_weight (quality, seconds));
  placement.name = *name = g_strdup (fc_gallery_name (intake->gallery, placement.person));
  return placement;
}

gboolean
fc_intake_add (FcIntake *intake, gint64 run, const FcTrack *track, gint64 seen_at, GError **error)
{
  FcStore *store = intake->store;
  FcEmbedding embedding = { fc_describer_model (intake->describer), intake->vector,
    fc_describer_dimensions (intake->describer) };
  g_autofree char *name = NULL;

  if (!fc_describer_run (intake->describer, track, intake->vector, error))
    return FALSE;

  fc_db_begin_write (store->db);
  FcPlacement placement = intake->placed ? place (intake, track, &name) : (FcPlacement){ 0 };
  gint64 row = fc_store_add_track (store, run, track, seen_at, placement.person);
  /* A store in memory has no reports and is never clustered another way, so it keeps the least. */
  if (store->location || !embedding.model)
    fc_store_add_samples (store, row, track);
  if (store->location)
    fc_store_add_pictures (store, row, track);
  if (embedding.model)
    fc_store_set_embedding (store, row, &embedding);
  for (guint i = 0; i < track->links->len; i++) {
    const FcTrackLink *link = fc_array_at (track->links, FcTrackLink, i);
    const StoredPiece *other = recall (intake, link->serial);
    if (other)
      fc_store_add_link (store, row, other->row, link->kind, link->seconds);
  }
  if (!fc_db_commit (store->db, error))
    return FALSE;

  intake->recent[track->serial % REMEMBERED_PIECES] =
      (StoredPiece){ track->serial, row, placement.person };
  if (intake->placed)
    intake->placed (&placement, intake->context);
  return TRUE;
}
