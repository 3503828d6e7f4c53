#include "ingest/retention.h"

#include "base/order.h"
#include "cast/cast.h"
#include "cluster/cluster.h"
#include "store/erase.h"

static gboolean
has_expired (const FcCatalogue *catalogue, guint track, gint64 wall_clock)
{
  const FcEntry *entry = track == FC_NOBODY ? NULL : fc_catalogue_track (catalogue, track);
  return entry && entry->seen_at < wall_clock &&
      fc_catalogue_source (catalogue, entry->source)->is_live;
}

/* The clearest track that stays of the person whom @correction names, or FC_NOBODY. */
static guint
find_heir (const FcCast *cast, const FcCorrection *correction, gint64 wall_clock)
{
  const FcPerson *person = fc_cast_person_by_id (
      cast, fc_catalogue_track (cast->catalogue, correction->face.track)->person);
  guint heir = FC_NOBODY;
  float best_quality = -1;

  if (!person || g_strcmp0 (person->name, correction->name) != 0)
    return FC_NOBODY;
  for (guint i = 0; i < person->tracks->len; i++) {
    guint track = g_array_index (person->tracks, guint, i);
    float quality = fc_catalogue_track (cast->catalogue, track)->quality;
    if (quality > best_quality && !has_expired (cast->catalogue, track, wall_clock)) {
      heir = track;
      best_quality = quality;
    }
  }
  return heir;
}

static gboolean
update_corrections (FcStore *store, gint64 wall_clock, GError **error)
{
  /* A file with a mistake in it must not put off the erasing. Clustering reports the mistake. */
  g_autoptr (FcCast) cast = fc_cast_load (store, NULL);
  gboolean has_changed = FALSE;

  for (guint i = cast ? cast->corrections->len : 0; i-- > 0;) {
    FcCorrection *correction = fc_array_at (cast->corrections, FcCorrection, i);
    if (!has_expired (cast->catalogue, correction->face.track, wall_clock) &&
        !has_expired (cast->catalogue, correction->other.track, wall_clock))
      continue;
    guint heir =
        correction->action == FC_RULE_NAME ? find_heir (cast, correction, wall_clock) : FC_NOBODY;
    has_changed = TRUE;
    if (heir == FC_NOBODY)
      g_array_remove_index (cast->corrections, i);
    else
      fc_anchor_move (&correction->face, cast->catalogue, heir);
  }
  return !has_changed || fc_corrections_save (cast->corrections, store->location, error);
}

gboolean
fc_retention_apply (FcStore *store, gint64 wall_clock, GError **error)
{
  return update_corrections (store, wall_clock, error) &&
      fc_store_erase_before (store, wall_clock, error);
}
