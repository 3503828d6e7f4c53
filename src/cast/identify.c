#include "cast/identify.h"

#include "base/order.h"
#include "cast/evidence.h"
#include "cluster/cluster.h"
#include "store/tracks.h"

/* Gives the tracks their labels, plus 1, as people for the time being. */
static void
set_provisional_people (FcCatalogue *catalogue, const guint *labels)
{
  for (guint i = 0; i < catalogue->tracks->len; i++)
    fc_catalogue_track (catalogue, i)->person = labels[i] == FC_NOBODY ? 0 : labels[i] + 1;
}

static guint *
first_pieces (FcCatalogue *catalogue, const guint *labels)
{
  g_autoptr (GHashTable) first_of = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint *whole = g_new (guint, catalogue->tracks->len + 1);

  set_provisional_people (catalogue, labels);
  fc_catalogue_number_tracks (catalogue);
  for (guint i = 0; i < catalogue->tracks->len; i++) {
    gint64 *number = &fc_catalogue_track (catalogue, i)->number;
    if (!g_hash_table_contains (first_of, number))
      g_hash_table_insert (first_of, number, GUINT_TO_POINTER (i));
    whole[i] = GPOINTER_TO_UINT (g_hash_table_lookup (first_of, number));
  }
  return whole;
}

static void
apply_corrections (FcCast *cast, const FcMatrix *vectors, guint *labels)
{
  g_autoptr (GArray) rules = fc_array_new (FcRule);
  const FcCorrection *lost = NULL;

  for (guint i = 0; i < cast->corrections->len; i++) {
    const FcCorrection *correction = fc_array_at (cast->corrections, FcCorrection, i);
    FcRule rule = { correction->action, correction->face.track, correction->other.track,
      correction->name };
    if (fc_correction_is_resolved (correction))
      g_array_append_val (rules, rule);
    else if (!lost)
      lost = correction;
  }
  if (lost) {
    const FcAnchor *anchor = lost->face.track == FC_NOBODY ? &lost->face : &lost->other;
    g_ptr_array_add (cast->warnings,
        g_strdup_printf ("%u of the rows in " FC_CORRECTIONS_NAME
                         " point at no face and are not applied; "
                         "the first seeks one in \"%s\" at %.3f s, at %.0f, %.0f",
            cast->corrections->len - rules->len, anchor->source, fc_seconds (anchor->time),
            anchor->place.x, anchor->place.y));
  }
  if (rules->len > 0) {
    g_autofree guint *whole = first_pieces (cast->catalogue, labels);
    fc_rules_apply (rules, vectors, whole, labels);
  }
}

/* Returns the id of each new person who is mostly an earlier one, by index; else 0. */
static guint *
inherit_ids (const FcCast *cast, const guint *earlier_ids)
{
  g_autoptr (GArray) claims = fc_array_new (FcEdge); /* person, earlier id, seconds in common */
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  guint *ids = g_new0 (guint, cast->people->len + 1);

  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    g_autoptr (GHashTable) claim_on = g_hash_table_new (NULL, NULL); /* its index plus 1 */
    for (guint j = 0; j < person->tracks->len; j++) {
      guint earlier = earlier_ids[g_array_index (person->tracks, guint, j)];
      guint claim = GPOINTER_TO_UINT (g_hash_table_lookup (claim_on, GUINT_TO_POINTER (earlier)));
      if (earlier && !claim) {
        fc_edges_add (claims, i, earlier, 0);
        g_hash_table_insert (
            claim_on, GUINT_TO_POINTER (earlier), GUINT_TO_POINTER (claim = claims->len));
      }
      if (earlier)
        fc_array_at (claims, FcEdge, claim - 1)->weight +=
            fc_entry_seconds (fc_person_track (cast, person, j));
    }
  }

  g_autofree float *seconds = g_new (float, claims->len + 1);
  for (guint i = 0; i < claims->len; i++)
    seconds[i] = fc_array_at (claims, FcEdge, i)->weight;
  g_autofree guint *order = fc_order_descending (seconds, claims->len);
  for (guint i = 0; i < claims->len; i++) {
    const FcEdge *claim = fc_array_at (claims, FcEdge, order[i]);
    if (!ids[claim->a] && g_hash_table_add (taken, GUINT_TO_POINTER (claim->b)))
      ids[claim->a] = claim->b;
  }
  return ids;
}

static gboolean
store_people (FcCast *cast, FcStore *store, const guint *earlier_ids, GError **error)
{
  g_autofree guint *ids = inherit_ids (cast, earlier_ids);

  fc_db_begin_write (store->db);
  for (guint i = 0; i < cast->people->len; i++) {
    FcPerson *person = fc_cast_person (cast, i);
    person->id = ids[i] ? ids[i] : fc_store_new_person (store);
    for (guint j = 0; j < person->tracks->len; j++)
      fc_person_track (cast, person, j)->person = person->id;
  }
  for (guint i = 0; i < cast->catalogue->tracks->len; i++) {
    const FcEntry *entry = fc_catalogue_track (cast->catalogue, i);
    if (entry->person != earlier_ids[i])
      fc_store_set_person (store, entry->row, entry->person);
  }
  fc_settings_save (&cast->settings, store);
  return fc_db_commit (store->db, error);
}

FcCast *
fc_cast_identify (FcStore *store, const FcSettings *settings, FcGallery **gallery, GError **error)
{
  g_autoptr (FcCast) cast = fc_cast_read (store, error);
  g_autoptr (FcEvidence) evidence =
      cast ? fc_evidence_load (store, cast->catalogue, settings, error) : NULL;
  g_autofree guint *labels =
      evidence ? fc_cluster (&evidence->problem, &settings->cluster, error) : NULL;
  if (!labels)
    return NULL;

  guint n_tracks = cast->catalogue->tracks->len;
  g_autofree guint *earlier_ids = g_new0 (guint, n_tracks + 1);
  for (guint i = 0; i < n_tracks; i++)
    earlier_ids[i] = fc_catalogue_track (cast->catalogue, i)->person;
  fc_settings_clear (&cast->settings);
  cast->settings = fc_settings_copy (settings);

  apply_corrections (cast, evidence->track_vectors, labels);
  set_provisional_people (cast->catalogue, labels);
  fc_cast_gather_people (cast);
  if (!store_people (cast, store, earlier_ids, error))
    return NULL;

  g_autoptr (FcGallery) people =
      fc_gallery_new (cast, evidence->track_vectors, evidence->track_threshold);
  for (guint i = 0; i < n_tracks; i++) {
    FcEntry *entry = fc_catalogue_track (cast->catalogue, i);
    entry->fit =
        fc_gallery_score (people, entry->person, fc_matrix_row (evidence->track_vectors, i));
  }
  fc_cast_gather_people (cast); /* again, now that the fits can choose the portraits */
  if (cast->people->len < settings->cluster.people && cast->corrections->len == 0)
    g_ptr_array_add (cast->warnings,
        g_strdup_printf ("people=%u was asked for, but the tracks make only %u",
            settings->cluster.people, cast->people->len));
  if (gallery)
    *gallery = g_steal_pointer (&people);
  return g_steal_pointer (&cast);
}
