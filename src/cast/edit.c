#include "cast/edit.h"

#include "base/error.h"
#include "base/order.h"
#include "cluster/cluster.h"
#include "cluster/kmeans.h"

static FcCorrection *
correction_at (const FcCast *cast, guint index)
{
  return fc_array_at (cast->corrections, FcCorrection, index);
}

static gboolean
points_at (const FcCast *cast, const FcAnchor *anchor, const FcPerson *person)
{
  return anchor->track != FC_NOBODY &&
      fc_catalogue_track (cast->catalogue, anchor->track)->person == person->id;
}

static void
add (FcCast *cast, FcRuleKind action, guint track, guint other, const char *name)
{
  FcCorrection correction = { action, fc_anchor_of (cast->catalogue, track),
    other == FC_NOBODY ? (FcAnchor){ .track = FC_NOBODY } : fc_anchor_of (cast->catalogue, other),
    (char *) name, NULL };
  fc_corrections_add (cast->corrections, &correction);
}

void
fc_edit_name (FcCast *cast, const FcPerson *person, const char *name)
{
  for (guint i = cast->corrections->len; i-- > 0;)
    if (correction_at (cast, i)->action == FC_RULE_NAME &&
        points_at (cast, &correction_at (cast, i)->face, person))
      g_array_remove_index (cast->corrections, i);
  if (name)
    add (cast, FC_RULE_NAME, person->best_track, FC_NOBODY, name);
}

void
fc_edit_merge (FcCast *cast, const FcPerson *person, FcPerson *into)
{
  for (guint i = cast->corrections->len; i-- > 0;) {
    const FcCorrection *old = correction_at (cast, i);
    if (old->action == FC_RULE_SPLIT &&
        (points_at (cast, &old->face, person) || points_at (cast, &old->face, into)) &&
        (points_at (cast, &old->other, person) || points_at (cast, &old->other, into)))
      g_array_remove_index (cast->corrections, i);
  }
  if (into->name)
    fc_edit_name (cast, person, NULL);
  else
    into->name = g_strdup (person->name);
  add (cast, FC_RULE_MERGE, person->best_track, into->best_track, NULL);
  for (guint i = 0; i < person->tracks->len; i++)
    fc_person_track (cast, person, i)->person = into->id;
}

static gboolean
is_on_track (const FcCast *cast, const FcAnchor *anchor, gint64 number)
{
  return anchor->track != FC_NOBODY &&
      fc_catalogue_track (cast->catalogue, anchor->track)->number == number;
}

/* The best of the tracks that are still @person's, or FC_NOBODY. */
static guint
best_remaining (const FcCast *cast, const FcPerson *person)
{
  guint best = FC_NOBODY;
  for (guint i = 0; person && i < person->tracks->len; i++) {
    const FcEntry *entry = fc_person_track (cast, person, i);
    if (entry->person == person->id &&
        (best == FC_NOBODY || entry->quality > fc_catalogue_track (cast->catalogue, best)->quality))
      best = g_array_index (person->tracks, guint, i);
  }
  return best;
}

void
fc_edit_move (FcCast *cast, guint track, guint target)
{
  gint64 number = fc_catalogue_track (cast->catalogue, track)->number;
  const FcPerson *from =
      fc_cast_person_by_id (cast, fc_catalogue_track (cast->catalogue, track)->person);

  for (guint i = 0; from && i < from->tracks->len; i++)
    if (fc_person_track (cast, from, i)->number == number)
      fc_person_track (cast, from, i)->person = 0;
  /* What was said of the person through this track must stay with the person. */
  guint stays = best_remaining (cast, from);
  for (guint i = cast->corrections->len; i-- > 0;) {
    FcCorrection *old = correction_at (cast, i);
    if (old->action == FC_RULE_MOVE && is_on_track (cast, &old->face, number)) {
      g_array_remove_index (cast->corrections, i);
      continue;
    }
    if (stays != FC_NOBODY && is_on_track (cast, &old->face, number))
      fc_anchor_move (&old->face, cast->catalogue, stays);
    if (stays != FC_NOBODY && is_on_track (cast, &old->other, number))
      fc_anchor_move (&old->other, cast->catalogue, stays);
  }
  add (cast, FC_RULE_MOVE, track, target, NULL);
}

/* Sets @sides to the tracks that a merge joined, and drops it: splitting first undoes that. */
static gboolean
undo_merge (FcCast *cast, const FcPerson *person, guint *sides)
{
  for (guint i = cast->corrections->len; i-- > 0;) {
    const FcCorrection *old = correction_at (cast, i);
    if (old->action == FC_RULE_MERGE && points_at (cast, &old->face, person) &&
        points_at (cast, &old->other, person)) {
      sides[0] = old->face.track;
      sides[1] = old->other.track;
      g_array_remove_index (cast->corrections, i);
      return TRUE;
    }
  }
  return FALSE;
}

/* Sets @sides to the best track of each of two clusters. */
static void
find_sides (const FcCast *cast, const FcPerson *person, const FcMatrix *vectors, guint *sides)
{
  const guint *tracks = fc_array_at (person->tracks, guint, 0);
  g_autoptr (FcMatrix) own = fc_matrix_select_rows (vectors, tracks, person->tracks->len);
  g_autofree guint *labels = fc_kmeans (own, 2);
  float best[2] = { -1, -1 };

  sides[0] = tracks[0];
  sides[1] = tracks[person->tracks->len - 1];
  for (guint i = 0; i < person->tracks->len; i++) {
    if (fc_person_track (cast, person, i)->quality > best[labels[i]]) {
      best[labels[i]] = fc_person_track (cast, person, i)->quality;
      sides[labels[i]] = tracks[i];
    }
  }
}

gboolean
fc_edit_split (FcCast *cast, const FcPerson *person, const FcMatrix *vectors, GError **error)
{
  guint sides[2];

  if (!undo_merge (cast, person, sides))
    find_sides (cast, person, vectors, sides);
  gint64 first = fc_catalogue_track (cast->catalogue, sides[0])->number;
  for (guint i = 0; fc_catalogue_track (cast->catalogue, sides[1])->number == first; i++) {
    if (i == person->tracks->len)
      return fc_fail (
          error, FC_ERROR_INPUT, "Person %u has only one track, and cannot be split", person->id);
    sides[1] = g_array_index (person->tracks, guint, i);
  }
  add (cast, FC_RULE_SPLIT, sides[0], sides[1], NULL);
  return TRUE;
}

gboolean
fc_edit_forget (FcCast *cast, const FcPerson *person)
{
  guint count = cast->corrections->len;
  for (guint i = count; i-- > 0;) {
    const FcCorrection *old = correction_at (cast, i);
    if (points_at (cast, &old->face, person) || points_at (cast, &old->other, person) ||
        (old->name && g_strcmp0 (old->name, person->name) == 0))
      g_array_remove_index (cast->corrections, i);
  }
  return cast->corrections->len < count;
}
