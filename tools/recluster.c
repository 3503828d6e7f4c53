/* The verbs that make a cast from stores alone: recluster and join. */
#include "base/order.h"
#include "choices.h"
#include "inputs.h"
#include "store/join.h"
#include "summary.h"

static FcExit
cluster_as_chosen (FcStore *store, FcSettings *settings, const char *location)
{
  const GValue *corrections = fc_choices_get ("corrections");
  g_autoptr (GError) error = NULL;

  if (corrections && !fc_corrections_import (store, g_value_get_string (corrections), &error))
    return fc_command_fail (error);
  fc_choices_override (settings);
  return fc_update_and_print (store, settings, location);
}

FcExit
fc_verb_recluster (char ***arguments)
{
  FcUsage usage = { "CAST",
    "Clusters a cast again and rewrites its reports, without the videos.\nAn option that is left "
    "out stays as it was last time.",
    1, 1, fc_choices_entries (FC_CHOICES_CLUSTERING), NULL };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  g_autoptr (FcStore) store = fc_store_open ((*arguments)[1], FC_STORE_CHANGE, &error);
  if (!store)
    return fc_command_fail (error);
  g_auto (FcSettings) settings = fc_settings_load (store);
  return cluster_as_chosen (store, &settings, (*arguments)[1]);
}

static void
rename_source (FcAnchor *anchor, GHashTable *names)
{
  char *name = anchor->source ? g_hash_table_lookup (names, anchor->source) : NULL;
  anchor->source = name ? name : anchor->source;
}

static gboolean
join_one (FcStore *into, FcStore *from, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GArray) theirs = fc_corrections_load (from->location, error);
  g_autoptr (GArray) ours = theirs ? fc_corrections_load (into->location, error) : NULL;

  if (!ours || !fc_store_join (into, from, names, error))
    return FALSE;
  for (guint i = 0; i < theirs->len; i++) {
    FcCorrection renamed = *fc_array_at (theirs, FcCorrection, i);
    rename_source (&renamed.face, names);
    rename_source (&renamed.other, names);
    fc_corrections_add (ours, &renamed);
  }
  return theirs->len == 0 || fc_corrections_save (ours, into->location, error);
}

FcExit
fc_verb_join (char ***arguments)
{
  g_autofree char *location = NULL;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &location, "The cast to make, or to add to",
        "CAST" },
    { NULL, 0, 0, 0, NULL, NULL, NULL },
  };
  FcUsage usage = { "CAST... -o CAST",
    "Merges casts, with their corrections, and finds the people across all of them.", 1, G_MAXUINT,
    options, fc_choices_entries (FC_CHOICES_CLUSTERING) };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  if (!location || !*location)
    return fc_command_misuse ("Name the joined cast with -o");
  /* All are checked before any is copied. */
  g_auto (FcSettings) settings = fc_settings_defaults;
  for (char **path = *arguments + 1; *path; path++) {
    g_autoptr (FcStore) from = fc_store_open (*path, FC_STORE_READ, &error);
    if (!from)
      return fc_command_fail (error);
    if (path == *arguments + 1)
      settings = fc_settings_load (from);
  }

  g_autoptr (FcStore) into = fc_store_open (location, FC_STORE_CREATE, &error);
  if (into && fc_store_last_person (into) > 0) {
    fc_settings_clear (&settings);
    settings = fc_settings_load (into);
  }
  for (char **path = *arguments + 1; into && !error && *path; path++) {
    g_autoptr (FcStore) from =
        fc_is_same_file (*path, location) ? NULL : fc_store_open (*path, FC_STORE_READ, &error);
    if (from)
      join_one (into, from, &error);
  }
  settings.cluster.people = 0; /* one part's count says nothing of the whole */
  return error ? fc_command_fail (error) : cluster_as_chosen (into, &settings, location);
}
