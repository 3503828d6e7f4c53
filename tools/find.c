/* facecluster find CAST PHOTO */
#include "base/order.h"
#include "base/text.h"
#include "lookup.h"
#include "summary.h"

static float
appearance_score (const FcLookup *lookup, const FcPerson *person, const FcAppearance *appearance,
    const float *vector)
{
  float best = -1;
  for (guint i = 0; i < appearance->n_tracks; i++) {
    guint track = g_array_index (person->tracks, guint, appearance->first_track + i);
    best = fmaxf (
        best, fc_dot (fc_matrix_row (lookup->vectors, track), vector, lookup->vectors->columns));
  }
  return best;
}

/* Prints @person's appearances that score at least @least, or adds them to @json. Returns how many.
 */
static guint
list_appearances (const FcLookup *lookup, const FcPerson *person, const float *vector, float least,
    JsonArray *json)
{
  guint count = 0;

  for (guint i = 0; i < person->appearances->len; i++) {
    const FcAppearance *appearance = fc_person_appearance (person, i);
    float score = appearance_score (lookup, person, appearance, vector);
    if (score < least)
      continue;
    const char *source = fc_catalogue_source (lookup->cast->catalogue, appearance->source)->name;
    if (fc_command_wants_json) {
      JsonObject *object = fc_appearance_to_json (lookup->cast, person, appearance);
      fc_json_set_text (object, "source_name", source);
      fc_json_set_number (object, "score", score);
      json_array_add_object_element (json, object);
    } else {
      g_autofree char *start = fc_text_of_time (appearance->start, TRUE);
      g_autofree char *end = fc_text_of_time (appearance->end, TRUE);
      g_print ("%s  %.2f  %s to %s  %s\n",
          !person->id && count == 0 ? "Tracks of nobody known\n" : "", score, start, end, source);
    }
    count++;
  }
  return count;
}

static void
list_person (const FcLookup *lookup, const FcPerson *person, const float *vector, float score,
    JsonArray *matches)
{
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "id", person->id);
  fc_json_set_text (object, "name", person->name);
  fc_json_set_number (object, "score", score);
  json_array_add_object_element (matches, object);
  if (!fc_command_wants_json)
    g_print ("Person %u%s%s: score %.2f\n", person->id, person->name ? ", " : "",
        person->name ? person->name : "", score);
  list_appearances (lookup, person, vector, -1, fc_json_add_array (object, "appearances"));
}

static void
list_matches (const FcLookup *lookup, const float *vector)
{
  const FcCast *cast = lookup->cast;
  g_autofree float *scores = g_new (float, cast->people->len + 1);
  g_autoptr (JsonObject) result = json_object_new ();
  JsonArray *matches = fc_json_add_array (result, "matches");
  float bar = fc_lookup_bar (lookup);

  for (guint i = 0; i < cast->people->len; i++)
    scores[i] = fc_gallery_score (lookup->gallery, fc_cast_person (cast, i)->id, vector);
  g_autofree guint *order = fc_order_descending (scores, cast->people->len);
  for (guint i = 0; i < cast->people->len && scores[order[i]] >= bar; i++)
    list_person (lookup, fc_cast_person (cast, order[i]), vector, scores[order[i]], matches);
  guint n_unknown =
      list_appearances (lookup, cast->unknown, vector, bar, fc_json_add_array (result, "unknown"));

  if (fc_command_wants_json)
    fc_print_json (g_steal_pointer (&result));
  else if (json_array_get_length (matches) + n_unknown == 0)
    g_print ("Nobody matches: the best score is %.2f, and a match needs %.2f\n",
        cast->people->len ? scores[order[0]] : 0, bar);
}

FcExit
fc_verb_find (char ***arguments)
{
  FcUsage usage = { "CAST PHOTO",
    "Lists where the person in a photo appears, with scores from -1 to 1.\nOf several faces in the "
    "photo, it takes the largest.",
    2, 2, NULL, NULL };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  g_autoptr (FcInput) photo = fc_input_new ((*arguments)[2]);
  g_autoptr (FcStore) store = fc_store_open ((*arguments)[1], FC_STORE_READ, &error);
  g_autoptr (FcCast) cast = store ? fc_cast_load (store, &error) : NULL;
  g_autoptr (FcLookup) lookup = cast ? fc_lookup_new (store, cast, &error) : NULL;
  g_autofree float *vector = lookup ? fc_lookup_describe (lookup, photo, &error) : NULL;
  if (!vector)
    return fc_command_fail (error);
  list_matches (lookup, vector);
  return FC_EXIT_DONE;
}
