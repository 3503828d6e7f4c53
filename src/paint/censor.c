#include "paint/censor.h"

#include "base/error.h"
#include "base/order.h"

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
choose (const FcCast *cast, const char *text, GHashTable *chosen, GError **error)
{
  const char *whole[] = { text, NULL };
  g_auto (GStrv) parts = fc_cast_find_person (cast, text, NULL) ? g_strdupv ((GStrv) whole)
                                                                : g_strsplit (text, ",", -1);

  for (char **part = parts; *part; part++) {
    FcPerson *person = fc_cast_find_person (cast, *part, error);
    if (!person)
      return FALSE;
    g_hash_table_add (chosen, GUINT_TO_POINTER (person->id));
  }
  return TRUE;
}

FcCensor *
fc_censor_new (FcHide hide, const char *people, FcStore *store, const FcCast *cast, GError **error)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new (NULL, NULL);
  guint n_tracks = cast ? cast->catalogue->tracks->len : 0;

  if (hide != FC_HIDE_ALL && !choose (cast, people, chosen, error))
    return NULL;
  FcCensor *censor = g_new (FcCensor, 1);
  *censor = (FcCensor){ cast, g_new0 (gboolean, n_tracks + 1), 0 };
  for (guint i = 0; hide != FC_HIDE_ALL && i < n_tracks; i++) {
    guint person = fc_catalogue_track (cast->catalogue, i)->person;
    censor->may_show[i] = person != 0 &&
        g_hash_table_contains (chosen, GUINT_TO_POINTER (person)) == (hide == FC_HIDE_OTHERS);
  }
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
    const FcMark *face = fc_array_at (detected, FcMark, i);
    int match = find_face (stored, face->box);
    const FcMark *known = match >= 0 ? fc_array_at (stored, FcMark, match) : NULL;
    if (!known || !may_show (censor, known) || find_face (detected, known->box) != (int) i)
      g_array_append_vals (hidden, face, 1);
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
