#include "cast/corrections.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/order.h"
#include "base/table.h"
#include "base/text.h"
#include "cluster/cluster.h"

enum {
  ACTION,
  SOURCE,
  TIME,
  X,
  Y,
  NAME,
  OTHER_SOURCE,
  OTHER_TIME,
  OTHER_X,
  OTHER_Y,
  NOTE,
};

static const char *const columns[] = { "action", "source", "time", "x", "y", "name", "other_source",
  "other_time", "other_x", "other_y", "note", NULL };

static const char *const actions[] = { [FC_RULE_NAME] = "name",
  [FC_RULE_MERGE] = "merge",
  [FC_RULE_SPLIT] = "split",
  [FC_RULE_MOVE] = "move" };

const char *
fc_correction_action_name (FcRuleKind action)
{
  return actions[action];
}

static void
correction_clear (gpointer data)
{
  FcCorrection *correction = data;
  g_free (correction->face.source);
  g_free (correction->other.source);
  g_free (correction->name);
  g_free (correction->note);
}

GArray *
fc_corrections_new (void)
{
  GArray *corrections = fc_array_new (FcCorrection);
  g_array_set_clear_func (corrections, correction_clear);
  return corrections;
}

static void
append_copy (GArray *corrections, FcCorrection copy)
{
  copy.face.source = g_strdup (copy.face.source);
  copy.other.source = g_strdup (copy.other.source);
  copy.name = g_strdup (copy.name);
  copy.note = g_strdup (copy.note);
  g_array_append_val (corrections, copy);
}

static gboolean
is_same_anchor (const FcAnchor *a, const FcAnchor *b)
{
  return g_strcmp0 (a->source, b->source) == 0 &&
      (!a->source ||
          (ABS (a->time - b->time) < FC_MILLISECOND && fc_point_distance (a->place, b->place) < 1));
}

void
fc_corrections_add (GArray *corrections, const FcCorrection *correction)
{
  append_copy (corrections, *correction);
  /* The later copy is the one to keep, since later rows win. */
  correction = fc_array_last (corrections, FcCorrection);
  for (guint i = 0; i + 1 < corrections->len; i++) {
    const FcCorrection *old = fc_array_at (corrections, FcCorrection, i);
    if (old->action == correction->action && is_same_anchor (&old->face, &correction->face) &&
        is_same_anchor (&old->other, &correction->other) &&
        g_strcmp0 (old->name, correction->name) == 0) {
      g_array_remove_index (corrections, i);
      return;
    }
  }
}

char *
fc_name_clean (const char *name, GError **error)
{
  char *clean = strlen (name) <= FC_MAX_NAME_BYTES && g_utf8_validate (name, -1, NULL)
      ? g_utf8_normalize (name, -1, G_NORMALIZE_NFC)
      : NULL;

  for (char *at = clean; at && *at; at++)
    *at = g_ascii_iscntrl (*at) ? ' ' : *at;
  if (clean && *g_strstrip (clean))
    return clean;
  g_free (clean);
  g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "A name must be UTF-8 text of 1 to %d bytes",
      FC_MAX_NAME_BYTES);
  return NULL;
}

/* An anchor's four columns start at @first. */
static gboolean
read_anchor (const FcTableRow *row, guint first, FcAnchor *anchor, GError **error)
{
  double seconds, x, y;

  if (!*row->cells[first])
    return fc_table_reject (row, first, "the name of a source, as in cast.json", error);
  if (!fc_table_number (row, first + TIME - SOURCE, &seconds, error) ||
      !fc_table_number (row, first + X - SOURCE, &x, error) ||
      !fc_table_number (row, first + Y - SOURCE, &y, error))
    return FALSE;
  *anchor = (FcAnchor){ (char *) fc_table_text (row, first), llrint (seconds * FC_SECOND),
    { (float) x, (float) y }, FC_NOBODY };
  return TRUE;
}

static gboolean
read_row (const FcTableRow *row, gpointer data, GError **error)
{
  GArray *corrections = data;
  FcCorrection correction = { .other.track = FC_NOBODY,
    .note = (char *) fc_table_text (row, NOTE) };
  g_autofree char *name = NULL;

  if (corrections->len >= FC_MAX_CORRECTIONS)
    return fc_fail (error, FC_ERROR_LIMIT, "%s has more than the limit of %d corrections",
        row->path, FC_MAX_CORRECTIONS);
  while (g_ascii_strcasecmp (row->cells[ACTION], actions[correction.action]) != 0)
    if (++correction.action == G_N_ELEMENTS (actions))
      return fc_table_reject (row, ACTION, "name, merge, split or move", error);
  if (correction.action == FC_RULE_NAME &&
      !(correction.name = name = fc_name_clean (fc_table_text (row, NAME), NULL)))
    return fc_table_reject (
        row, NAME, "a name of 1 to " G_STRINGIFY (FC_MAX_NAME_BYTES) " bytes", error);

  gboolean has_other = correction.action == FC_RULE_MOVE
      ? *row->cells[OTHER_SOURCE] || *row->cells[OTHER_TIME]
      : correction.action != FC_RULE_NAME;
  if (!read_anchor (row, SOURCE, &correction.face, error) ||
      (has_other && !read_anchor (row, OTHER_SOURCE, &correction.other, error)))
    return FALSE;
  append_copy (corrections, correction);
  return TRUE;
}

gboolean
fc_corrections_parse (GArray *corrections, const char *text, const char *path, GError **error)
{
  return fc_table_parse (text, path, columns, NAME, read_row, corrections, error);
}

gboolean
fc_corrections_read (GArray *corrections, const char *path, GError **error)
{
  return fc_table_read (path, columns, NAME, read_row, corrections, error);
}

GArray *
fc_corrections_load (const char *location, GError **error)
{
  g_autoptr (GArray) corrections = fc_corrections_new ();
  g_autofree char *path = location ? g_build_filename (location, FC_CORRECTIONS_NAME, NULL) : NULL;

  if (path && g_file_test (path, G_FILE_TEST_EXISTS) &&
      !fc_corrections_read (corrections, path, error))
    return NULL;
  return g_steal_pointer (&corrections);
}

static void
append_anchor (GString *csv, const FcAnchor *anchor)
{
  if (!anchor->source) {
    g_string_append (csv, ",,,,");
    return;
  }
  fc_table_append_text (g_string_append_c (csv, ','), anchor->source);
  fc_text_append_thousandths (g_string_append_c (csv, ','), fc_milliseconds (anchor->time));
  g_string_append_printf (csv, ",%ld,%ld", lrintf (anchor->place.x), lrintf (anchor->place.y));
}

gboolean
fc_corrections_save (const GArray *corrections, const char *location, GError **error)
{
  g_autofree char *path = g_build_filename (location, FC_CORRECTIONS_NAME, NULL);
  g_autofree char *header = g_strjoinv (",", (char **) columns);
  /* Without a byte order mark, Excel reads UTF-8 names as Latin-1. */
  g_autoptr (GString) csv = g_string_new (FC_BYTE_ORDER_MARK);

  if (corrections->len > FC_MAX_CORRECTIONS)
    return fc_fail (error, FC_ERROR_LIMIT, "%s would have more than the limit of %d corrections",
        path, FC_MAX_CORRECTIONS);
  g_string_append_printf (csv, "%s\n", header);
  for (guint i = 0; i < corrections->len; i++) {
    const FcCorrection *correction = fc_array_at (corrections, FcCorrection, i);
    append_anchor (g_string_append (csv, actions[correction->action]), &correction->face);
    fc_table_append_text (g_string_append_c (csv, ','), correction->name);
    append_anchor (csv, &correction->other);
    fc_table_append_text (g_string_append_c (csv, ','), correction->note);
    g_string_append_c (csv, '\n');
  }
  return g_file_set_contents_full (path, csv->str, (gssize) csv->len,
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

gboolean
fc_corrections_import (FcStore *store, const char *path, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);
  g_autoptr (GArray) given = fc_corrections_new ();
  g_autoptr (GArray) own = NULL;

  if (!store->location)
    return fc_fail (error, FC_ERROR_INPUT,
        "The corrections in %s need a cast to be kept in: set location", path);
  if (!fc_corrections_read (given, path, error) ||
      !(own = fc_corrections_load (store->location, error)))
    return FALSE;
  for (guint i = 0; i < given->len; i++)
    fc_corrections_add (own, fc_array_at (given, FcCorrection, i));
  return fc_corrections_save (own, store->location, error);
}
