#include "cast/cast.h"

#include "base/error.h"
#include "base/order.h"
#include "cluster/cluster.h"

/* A person who is away for less, as behind a passer-by, has not left. */
#define SAME_APPEARANCE_GAP (FC_SECOND / 4)

static FcPerson *
person_new (guint id)
{
  FcPerson *person = g_new0 (FcPerson, 1);
  person->id = id;
  person->least_disparity = person->greatest_disparity = NAN;
  person->tracks = fc_array_new (guint);
  person->appearances = fc_array_new (FcAppearance);
  return person;
}

static void
person_free (gpointer data)
{
  FcPerson *person = data;
  g_free (person->name);
  g_array_unref (person->tracks);
  g_array_unref (person->appearances);
  g_free (person);
}

FcCast *
fc_cast_read (FcStore *store, GError **error)
{
  g_autoptr (FcCast) cast = g_new0 (FcCast, 1);

  cast->people = g_ptr_array_new_with_free_func (person_free);
  cast->unknown = person_new (0);
  cast->warnings = g_ptr_array_new_with_free_func (g_free);
  if (!(cast->corrections = fc_corrections_load (store->location, error)))
    return NULL;

  fc_db_begin_read (store->db);
  cast->settings = fc_settings_load (store);
  cast->catalogue = fc_catalogue_load (store, error);
  if (cast->catalogue)
    fc_corrections_resolve (cast->corrections, store, cast->catalogue);
  return fc_db_commit (store->db, cast->catalogue ? error : NULL) && cast->catalogue
      ? g_steal_pointer (&cast)
      : NULL;
}

FcCast *
fc_cast_load (FcStore *store, GError **error)
{
  FcCast *cast = fc_cast_read (store, error);
  if (cast)
    fc_cast_gather_people (cast);
  return cast;
}

void
fc_cast_free (FcCast *cast)
{
  g_clear_pointer (&cast->catalogue, fc_catalogue_free);
  g_clear_pointer (&cast->corrections, g_array_unref);
  fc_settings_clear (&cast->settings);
  g_ptr_array_unref (cast->people);
  person_free (cast->unknown);
  g_ptr_array_unref (cast->warnings);
  g_free (cast);
}

/* A clear face that is typical of the person, and lasts, is the one most likely to be right. */
static float
merit (const FcEntry *entry)
{
  return entry->quality * sqrtf (MIN (entry->size_px, 140) / 140) * MAX (entry->fit, 0.01F) *
      powf (MAX (fc_entry_seconds (entry), 0), 0.1F);
}

static void
person_add_track (FcPerson *person, const FcCatalogue *catalogue, guint index)
{
  const FcEntry *entry = fc_catalogue_track (catalogue, index);
  FcAppearance *last =
      person->appearances->len > 0 ? fc_array_last (person->appearances, FcAppearance) : NULL;

  /* Tracks come in the order of their frames; after a seek, time may go back. */
  if (last && last->source == entry->source && entry->start >= last->start &&
      entry->start <= last->end + SAME_APPEARANCE_GAP) {
    person->screen_time += MAX (entry->end - last->end, 0);
    last->end = MAX (last->end, entry->end);
    last->n_tracks++;
  } else {
    FcAppearance appearance = { entry->source, entry->first_frame, entry->start, entry->end,
      person->tracks->len, 1 };
    g_array_append_val (person->appearances, appearance);
    person->screen_time += entry->end - entry->start;
  }
  if (person->tracks->len == 0 ||
      merit (entry) > merit (fc_catalogue_track (catalogue, person->best_track)))
    person->best_track = index;
  person->least_disparity = fminf (person->least_disparity, entry->least_disparity);
  person->greatest_disparity = fmaxf (person->greatest_disparity, entry->greatest_disparity);
  g_array_append_val (person->tracks, index);
}

static gint
compare_screen_time (gconstpointer first, gconstpointer second)
{
  const FcPerson *a = *(FcPerson *const *) first, *b = *(FcPerson *const *) second;
  return a->screen_time != b->screen_time ? FC_COMPARE (b->screen_time, a->screen_time)
                                          : FC_COMPARE (a->id, b->id);
}

/* The latest name wins, as in the rules; one on a track that was moved later has lapsed. */
static void
name_people (const FcCast *cast, GHashTable *by_id)
{
  g_autoptr (GHashTable) moved = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) given = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = cast->corrections->len; i-- > 0;) {
    const FcCorrection *correction = fc_array_at (cast->corrections, FcCorrection, i);
    if (!fc_correction_is_resolved (correction))
      continue;
    FcEntry *entry = fc_catalogue_track (cast->catalogue, correction->face.track);
    FcPerson *person = g_hash_table_lookup (by_id, GUINT_TO_POINTER (entry->person));
    if (correction->action == FC_RULE_MOVE)
      g_hash_table_add (moved, &entry->number);
    else if (correction->action == FC_RULE_NAME && person && !person->name &&
        !g_hash_table_contains (moved, &entry->number) &&
        g_hash_table_add (given, correction->name))
      person->name = g_strdup (correction->name);
  }
}

void
fc_cast_gather_people (FcCast *cast)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (NULL, NULL);

  g_ptr_array_set_size (cast->people, 0);
  person_free (cast->unknown);
  cast->unknown = person_new (0);
  fc_catalogue_number_tracks (cast->catalogue);
  for (guint i = 0; i < cast->catalogue->tracks->len; i++) {
    guint id = fc_catalogue_track (cast->catalogue, i)->person;
    FcPerson *person = id ? g_hash_table_lookup (by_id, GUINT_TO_POINTER (id)) : cast->unknown;
    if (!person) {
      g_ptr_array_add (cast->people, person = person_new (id));
      g_hash_table_insert (by_id, GUINT_TO_POINTER (id), person);
    }
    person_add_track (person, cast->catalogue, i);
  }
  g_ptr_array_sort (cast->people, compare_screen_time);
  name_people (cast, by_id);
}

FcPerson *
fc_cast_person_by_id (const FcCast *cast, guint id)
{
  for (guint i = 0; i < cast->people->len; i++)
    if (fc_cast_person (cast, i)->id == id)
      return fc_cast_person (cast, i);
  return NULL;
}

FcPerson *
fc_cast_find_person (const FcCast *cast, const char *text, GError **error)
{
  g_autofree char *name = fc_name_clean (text, NULL);
  guint64 id;
  FcPerson *person = name && g_ascii_string_to_unsigned (name, 10, 1, G_MAXUINT, &id, NULL)
      ? fc_cast_person_by_id (cast, id)
      : NULL;

  for (guint i = 0; name && !person && i < cast->people->len; i++)
    if (g_strcmp0 (fc_cast_person (cast, i)->name, name) == 0)
      person = fc_cast_person (cast, i);
  if (!person)
    g_set_error (
        error, FC_ERROR, FC_ERROR_INPUT, "The cast has no person with the id or name \"%s\"", text);
  return person;
}

char *
fc_person_label (const FcPerson *person)
{
  return person->name ? g_strdup (person->name) : g_strdup_printf ("Person %u", person->id);
}

gboolean
fc_cast_is_model_free (const FcCast *cast)
{
  gboolean is_model_free = cast->settings.features != FC_FEATURES_EMBEDDING;
  for (guint i = 0; i < cast->catalogue->sources->len; i++)
    is_model_free |= g_strcmp0 (fc_catalogue_source (cast->catalogue, i)->detector, "haar") == 0;
  return is_model_free;
}
