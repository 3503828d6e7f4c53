/* The verbs that correct a cast's people: name, merge, split, move and forget. */
#include "base/error.h"
#include "cast/edit.h"
#include "cluster/cluster.h"
#include "labels.h"
#include "lookup.h"
#include "report/reports.h"
#include "store/erase.h"
#include "summary.h"

/* @operands: those after CAST. */
typedef gboolean (*EditFunc) (FcCast *cast, FcStore *store, char **operands, GError **error);

static FcExit
edit (char **arguments, EditFunc change)
{
  const char *location = arguments[1];
  g_autoptr (GError) error = NULL;
  g_autoptr (FcStore) store = fc_store_open (location, FC_STORE_CHANGE, &error);

  /* A live run has the store for weeks, but reads the corrections anew at each snapshot. */
  if (g_error_matches (error, FC_ERROR, FC_ERROR_BUSY)) {
    g_clear_error (&error);
    store = fc_store_open (location, FC_STORE_READ, &error);
  }
  g_autoptr (FcCast) cast = store ? fc_cast_load (store, &error) : NULL;
  if (!cast || !change (cast, store, arguments + 2, &error) ||
      !fc_corrections_save (cast->corrections, store->location, &error))
    return fc_command_fail (error);
  if (store->folder)
    return fc_update_and_print (store, &cast->settings, location);

  fc_command_warn ("Saved in " FC_CORRECTIONS_NAME
                   "; the run that is writing the cast applies it at its next snapshot or its end");
  if (fc_command_wants_json)
    g_print ("{\"pending\": true}\n");
  return FC_EXIT_DONE;
}

static gboolean
find_track (const FcCast *cast, const char *text, guint *track, GError **error)
{
  gint64 number = 0;

  g_ascii_string_to_signed (text, 10, 1, G_MAXINT64, &number, NULL);
  for (*track = 0; *track < cast->catalogue->tracks->len; ++*track)
    if (fc_catalogue_track (cast->catalogue, *track)->number == number)
      return TRUE;
  return fc_fail (error, FC_ERROR_INPUT, "The cast has no track \"%s\"", text);
}

static gboolean
name_person (FcCast *cast, FcStore *store, char **operands, GError **error)
{
  const FcPerson *person = fc_cast_find_person (cast, operands[0], error);
  g_autofree char *name = person && *operands[1] ? fc_name_clean (operands[1], error) : NULL;

  if (!person || (*operands[1] && !name))
    return FALSE;
  for (guint i = 0; name && i < cast->people->len; i++)
    if (fc_cast_person (cast, i) != person && g_strcmp0 (fc_cast_person (cast, i)->name, name) == 0)
      fc_command_warn (
          "Person %u has this name too, so the two become one", fc_cast_person (cast, i)->id);
  fc_edit_name (cast, person, name);
  return TRUE;
}

static gboolean
name_from_photos (FcCast *cast, FcStore *store, char **operands, GError **error)
{
  return fc_name_from_photos (cast, store, operands[0], error);
}

FcExit
fc_verb_name (char ***arguments)
{
  g_autofree char *folder = NULL;
  const GOptionEntry options[] = {
    { "photos", 0, 0, G_OPTION_ARG_FILENAME, &folder,
        "A folder of NAME.jpg, or of NAME/ with several photos each", "FOLDER" },
    { NULL, 0, 0, 0, NULL, NULL, NULL },
  };
  FcUsage usage = { "CAST PERSON NAME | CAST --photos FOLDER",
    "Names a person, given by id or by name. An empty NAME takes the name away.", 1, 3, options,
    NULL };

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  if (g_strv_length (*arguments) != (folder ? 2 : 4))
    return fc_command_misuse ("Usage: %s %s", g_get_prgname (), usage.operands);
  return folder ? edit ((char *[]){ NULL, (*arguments)[1], folder }, name_from_photos)
                : edit (*arguments, name_person);
}

static gboolean
merge_people (FcCast *cast, FcStore *store, char **operands, GError **error)
{
  FcPerson *into = fc_cast_find_person (cast, operands[0], error);

  for (char **other = operands + 1; into && *other; other++) {
    const FcPerson *person = fc_cast_find_person (cast, *other, error);
    if (!person)
      return FALSE;
    if (person == into)
      return fc_fail (
          error, FC_ERROR_INPUT, "\"%s\" and \"%s\" are one person already", operands[0], *other);
    fc_edit_merge (cast, person, into);
  }
  return into != NULL;
}

FcExit
fc_verb_merge (char ***arguments)
{
  FcUsage usage = { "CAST PERSON OTHER...",
    "Makes several people one, under the first name among them.", 3, G_MAXUINT, NULL, NULL };
  return fc_command_parse (arguments, &usage) ? edit (*arguments, merge_people) : FC_EXIT_USAGE;
}

static gboolean
split_person (FcCast *cast, FcStore *store, char **operands, GError **error)
{
  const FcPerson *person = fc_cast_find_person (cast, operands[0], error);
  guint first = FC_NOBODY;

  if (person && !operands[1]) {
    g_autoptr (FcLookup) lookup = fc_lookup_new (store, cast, error);
    return lookup && fc_edit_split (cast, person, lookup->vectors, error);
  }
  for (char **text = operands + 1; person && *text; text++) {
    guint track;
    if (!find_track (cast, *text, &track, error))
      return FALSE;
    if (fc_catalogue_track (cast->catalogue, track)->person != person->id)
      return fc_fail (error, FC_ERROR_INPUT, "Track %s is not person %u's", *text, person->id);
    fc_edit_move (cast, track, first);
    first = first == FC_NOBODY ? track : first;
  }
  return person != NULL;
}

FcExit
fc_verb_split (char ***arguments)
{
  FcUsage usage = { "CAST PERSON [TRACK...]",
    "Makes the TRACKs a new person. Without any, it undoes the person's last merge,\nor else parts "
    "the two sides that are least alike.",
    2, G_MAXUINT, NULL, NULL };
  return fc_command_parse (arguments, &usage) ? edit (*arguments, split_person) : FC_EXIT_USAGE;
}

static gboolean
move_track (FcCast *cast, FcStore *store, char **operands, GError **error)
{
  const FcPerson *into = NULL;
  guint track;

  if (!find_track (cast, operands[0], &track, error) ||
      (operands[1] && !(into = fc_cast_find_person (cast, operands[1], error))))
    return FALSE;
  if (into && fc_catalogue_track (cast->catalogue, track)->person == into->id)
    return fc_fail (
        error, FC_ERROR_INPUT, "Track %s is person %u's already", operands[0], into->id);
  fc_edit_move (cast, track, into ? into->best_track : FC_NOBODY);
  return TRUE;
}

FcExit
fc_verb_move (char ***arguments)
{
  FcUsage usage = { "CAST TRACK [PERSON]",
    "Gives one track to another person, or without PERSON to a new one.", 2, 3, NULL, NULL };
  return fc_command_parse (arguments, &usage) ? edit (*arguments, move_track) : FC_EXIT_USAGE;
}

static FcCast *
forget (FcStore *store, const char *who, GError **error)
{
  g_autoptr (FcCast) cast = fc_cast_load (store, error);
  const FcPerson *person = cast ? fc_cast_find_person (cast, who, error) : NULL;

  if (!person || !fc_store_erase_person (store, person->id, error) ||
      (fc_edit_forget (cast, person) &&
          !fc_corrections_save (cast->corrections, store->location, error)))
    return NULL;
  /* Not clustered again, which could move the others. */
  g_autoptr (FcCast) rest = fc_cast_load (store, error);
  return rest && fc_reports_write (rest, store, error) && fc_store_scrub (store, error)
      ? g_steal_pointer (&rest)
      : NULL;
}

FcExit
fc_verb_forget (char ***arguments)
{
  FcUsage usage = { "CAST PERSON",
    "Erases a person's crops, embeddings, portraits, rows and name, for good.", 2, 2, NULL, NULL };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  g_autoptr (FcStore) store = fc_store_open ((*arguments)[1], FC_STORE_CHANGE, &error);
  g_autoptr (FcCast) cast = store ? forget (store, (*arguments)[2], &error) : NULL;
  if (!cast)
    return fc_command_fail (error);
  fc_print_cast (cast, (*arguments)[1]);
  return FC_EXIT_DONE;
}
