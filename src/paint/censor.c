#include "paint/censor.h"

#include "base/error.h"
#include "base/order.h"
#include "paint/doubt.h"

/* Boxes of one face from two runs overlap more than this, whichever frames each looked at. */
#define SAME_FACE_OVERLAP 0.5F
/* The cast is of another video when, of its faces so far, this many more were missing than found.
 */
#define MAX_MISSING_FACES 50

struct FcCensor {
  const FcCast *cast;
  gboolean *may_show; /* for each of the catalogue's tracks */
  gint64 missing_over_found;
};

/* A name may have commas in it, so the whole text is tried first. */
static gboolean
choose (const FcCast *cast, const char *text, GPtrArray *chosen, GError **error)
{
  const char *whole[] = { text, NULL };
  g_auto (GStrv) parts = fc_cast_find_person (cast, text, NULL) ? g_strdupv ((GStrv) whole)
                                                                : g_strsplit (text, ",", -1);

  for (char **part = parts; *part; part++) {
    FcPerson *person = fc_cast_find_person (cast, *part, error);
    if (!person)
      return FALSE;
    g_ptr_array_add (chosen, person);
  }
  return TRUE;
}

static gboolean
clear_for_showing (
    FcCensor *censor, FcHide hide, const char *people, FcStore *store, GError **error)
{
  const FcCast *cast = censor->cast;
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();

  if (!choose (cast, people, chosen, error))
    return FALSE;
  for (guint p = 0; p < cast->people->len; p++) {
    const FcPerson *person = fc_cast_person (cast, p);
    gboolean is_shown = g_ptr_array_find (chosen, person, NULL) == (hide == FC_HIDE_OTHERS);
    for (guint i = 0; i < person->tracks->len; i++)
      censor->may_show[g_array_index (person->tracks, guint, i)] = is_shown;
  }
  if (hide == FC_HIDE_CHOSEN)
    fc_doubt_lookalikes (store, cast, chosen, censor->may_show);
  else
    fc_doubt_strays (store, cast, censor->may_show);
  return fc_db_check (store->db, error);
}

FcCensor *
fc_censor_new (FcHide hide, const char *people, FcStore *store, const FcCast *cast, GError **error)
{
  FcCensor *censor = g_new (FcCensor, 1);

  *censor = (FcCensor){ cast, cast ? g_new0 (gboolean, cast->catalogue->tracks->len) : NULL, 0 };
  if (cast && hide != FC_HIDE_ALL && !clear_for_showing (censor, hide, people, store, error))
    g_clear_pointer (&censor, fc_censor_free);
  return censor;
}

void
fc_censor_free (FcCensor *censor)
{
  g_free (censor->may_show);
  g_free (censor);
}

/* The index of the one of @marks that is on the face at @box, or -1. */
static int
find_face (const GArray *marks, FcBox box)
{
  float best = SAME_FACE_OVERLAP;
  int found = -1;

  for (guint i = 0; i < marks->len; i++) {
    float overlap = fc_box_overlap (box, fc_array_at (marks, FcMark, i)->box);
    if (overlap > best) {
      best = overlap;
      found = (int) i;
    }
  }
  return found;
}

static gboolean
may_show (const FcCensor *censor, const FcMark *stored)
{
  return censor->may_show[stored->entry - fc_catalogue_track (censor->cast->catalogue, 0)];
}

gboolean
fc_censor_judge (
    FcCensor *censor, GArray *stored, const GArray *detected, GArray *hidden, GError **error)
{
  /* Each must be the other's best match, so that one face never vouches for two. */
  for (guint i = 0; i < detected->len; i++) {
    FcMark face = g_array_index (detected, FcMark, i);
    int match = find_face (stored, face.box);
    const FcMark *known = match >= 0 ? fc_array_at (stored, FcMark, match) : NULL;
    face.is_cleared =
        known && may_show (censor, known) && find_face (detected, known->box) == (int) i;
    g_array_append_val (hidden, face);
  }
  for (guint i = stored->len; i-- > 0;) {
    const FcMark *known = fc_array_at (stored, FcMark, i);
    if (known->view == FC_VIEW_LEFT)
      censor->missing_over_found += find_face (detected, known->box) < 0 ? 1 : -1;
    if (!may_show (censor, known)) {
      g_array_append_vals (hidden, known, 1);
      g_array_remove_index (stored, i);
    }
  }
  return censor->missing_over_found < MAX_MISSING_FACES ||
      fc_fail (error, FC_ERROR_INPUT,
          "The cast's faces are not where this video's are: it is of another video, or was made "
          "with other detector settings");
}
