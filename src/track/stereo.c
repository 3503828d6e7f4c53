#include "track/stereo.h"

#include "base/assignment.h"
#include "base/error.h"
#include "base/order.h"
#include "track/couple.h"

/* Two tracks that have not suited each other for this long were wrongly paired, or one slipped. */
#define MAX_MISFIT_FRAMES 12
#define MAX_PAIRING_COST (0.7F * FC_NO_PAIR)
#define LEARN_EVERY_FRAMES 8

/* The views are one scene once this many frames look alike, and are not if that has not happened
 * by the second count. Featureless frames count for neither. */
#define SAME_SCENE_LIKENESS 0.6F
#define FRAMES_TO_ACCEPT 25
#define FRAMES_TO_REFUSE 250

struct FcStereo {
  FcRig rig;
  GPtrArray *couples; /* FcCouple */
  GPtrArray *ended;   /* FcTrack */
  guint64 last_id, last_serial, n_collected;
  gint64 n_moments;
  int width, height;
  guint n_compared, n_alike;
};

/* One view's faces in the current moment. */
typedef struct {
  guint count;
  const FcSighting *sightings;
} Faces;

FcStereo *
fc_stereo_new (const FcRigParams *params)
{
  FcStereo *stereo = g_new0 (FcStereo, 1);
  stereo->rig.params = *params;
  stereo->couples = g_ptr_array_new_with_free_func ((GDestroyNotify) fc_couple_free);
  stereo->ended = fc_track_array_new ();
  return stereo;
}

void
fc_stereo_free (FcStereo *stereo)
{
  g_ptr_array_unref (stereo->couples);
  g_ptr_array_unref (stereo->ended);
  g_free (stereo);
}

static FcCouple *
couple_of (const FcStereo *stereo, FcView view, guint64 track)
{
  for (guint i = 0; i < stereo->couples->len; i++)
    if (((FcCouple *) stereo->couples->pdata[i])->mono[view] == track)
      return stereo->couples->pdata[i];
  return NULL;
}

static FcCouple *
add_couple (FcStereo *stereo, FcView view, guint64 track)
{
  FcCouple *couple = fc_couple_new (0);
  couple->mono[view] = track;
  g_ptr_array_add (stereo->couples, couple);
  return couple;
}

static const FcSighting *
find_sighting (Faces faces, guint64 track)
{
  for (guint i = 0; i < faces.count; i++)
    if (faces.sightings[i].track == track)
      return &faces.sightings[i];
  return NULL;
}

static void
part_misfits (FcStereo *stereo, const Faces *faces)
{
  for (guint i = 0; i < stereo->couples->len; i++) {
    FcCouple *couple = stereo->couples->pdata[i];
    const FcSighting *left = find_sighting (faces[FC_VIEW_LEFT], couple->mono[FC_VIEW_LEFT]);
    const FcSighting *right = find_sighting (faces[FC_VIEW_RIGHT], couple->mono[FC_VIEW_RIGHT]);
    if (!left || !right)
      continue;
    /* Looks may differ for long, where something hides the face from one eye; rows may not. */
    FcSighting lookalike = *right;
    lookalike.patch = left->patch;
    couple->n_misfits =
        fc_rig_cost (&stereo->rig, left, &lookalike) < FC_NO_PAIR ? 0 : couple->n_misfits + 1;
    if (couple->n_misfits > MAX_MISFIT_FRAMES) {
      couple->mono[FC_VIEW_RIGHT] = couple->n_misfits = 0;
      add_couple (stereo, FC_VIEW_RIGHT, right->track)->joined[FC_VIEW_RIGHT] = right->face.time;
    }
  }
}

/* The sightings in @view that have no partner in the other. Each gets a couple if it has none. */
static GPtrArray *
singles (FcStereo *stereo, Faces faces, FcView view)
{
  GPtrArray *found = g_ptr_array_new ();
  for (guint i = 0; i < faces.count; i++) {
    const FcCouple *couple = couple_of (stereo, view, faces.sightings[i].track);
    if (!couple)
      couple = add_couple (stereo, view, faces.sightings[i].track);
    if (!couple->mono[FC_VIEW_LEFT] || !couple->mono[FC_VIEW_RIGHT])
      g_ptr_array_add (found, (gpointer) &faces.sightings[i]);
  }
  return found;
}

static void
unite (FcStereo *stereo, FcCouple *a, FcCouple *b)
{
  /* The one that users have known longer keeps its id. A couple has none until its first frame. */
  gboolean keeps_a = !b->id || (a->id && a->id < b->id);
  fc_couple_absorb (keeps_a ? a : b, keeps_a ? b : a, &stereo->rig);
  g_ptr_array_remove (stereo->couples, keeps_a ? b : a);
}

static void
pair_singles (FcStereo *stereo, const Faces *faces)
{
  g_autoptr (GPtrArray) left = singles (stereo, faces[FC_VIEW_LEFT], FC_VIEW_LEFT);
  g_autoptr (GPtrArray) right = singles (stereo, faces[FC_VIEW_RIGHT], FC_VIEW_RIGHT);
  if (left->len == 0 || right->len == 0)
    return;

  g_autofree float *costs = g_new (float, (gsize) left->len * right->len);
  for (guint i = 0; i < left->len; i++)
    for (guint j = 0; j < right->len; j++)
      costs[(gsize) i * right->len + j] =
          fc_rig_cost (&stereo->rig, left->pdata[i], right->pdata[j]);
  g_autofree int *partner = fc_assign (costs, left->len, right->len, MAX_PAIRING_COST);
  for (guint i = 0; i < left->len; i++)
    if (partner[i] != FC_UNASSIGNED)
      unite (stereo, couple_of (stereo, FC_VIEW_LEFT, ((FcSighting *) left->pdata[i])->track),
          couple_of (stereo, FC_VIEW_RIGHT, ((FcSighting *) right->pdata[partner[i]])->track));
}

static void
add_faces (FcStereo *stereo, const Faces *faces, const gboolean *has_frame, FcRecord *result)
{
  for (guint i = 0; i < stereo->couples->len; i++) {
    FcCouple *couple = stereo->couples->pdata[i];
    FcCoupleFace seen = { .face = { .frame = result->frame, .time = result->time } };
    const FcSighting *shown = NULL;

    for (int view = FC_N_VIEWS; view-- > 0;) {
      const FcSighting *sighting = find_sighting (faces[view], couple->mono[view]);
      seen.has_frame[view] = has_frame[view];
      if (sighting)
        seen.face.boxes[view] = fc_face_box (&(shown = sighting)->face);
    }
    if (!shown)
      continue;
    if (!couple->id)
      couple->id = ++stereo->last_id;
    FcSighting sighting = { couple->id,
      fc_couple_add_face (couple, &stereo->rig, seen, result->time + result->duration),
      shown->score, shown->patch, shown->first_seen };
    g_array_append_val (result->sightings, sighting);
    if (fc_face_is_paired (&seen.face) && couple->n_misfits == 0 &&
        couple->n_paired % LEARN_EVERY_FRAMES == 1)
      fc_rig_learn (&stereo->rig, couple->shift);
  }
}

static void
compare_scenes (FcStereo *stereo, const FcRecord *left, const FcRecord *right)
{
  static const FcPatch flat;
  if (fc_patch_likeness (&left->scene, &flat) > 0.3F ||
      fc_patch_likeness (&right->scene, &flat) > 0.3F)
    return;
  stereo->n_compared++;
  stereo->n_alike += fc_patch_likeness (&left->scene, &right->scene) > SAME_SCENE_LIKENESS;
}

static gboolean
is_one_scene (const FcStereo *stereo)
{
  return stereo->n_alike >= FRAMES_TO_ACCEPT || 2 * stereo->n_alike >= stereo->n_compared;
}

static gboolean
fail_as_unrelated (GError **error)
{
  return fc_fail (error, FC_ERROR_INPUT,
      "The left and right views do not show the same scene: they are unrelated videos, far out of "
      "step, or not packed as stereo-layout says");
}

FcRecord *
fc_stereo_add_moment (FcStereo *stereo, const FcRecord *left, const FcRecord *right, GError **error)
{
  const FcRecord *records[] = { left, right };
  gboolean has_frame[FC_N_VIEWS];
  Faces faces[FC_N_VIEWS] = { { 0 } };

  if (left && right && stereo->n_alike < FRAMES_TO_ACCEPT)
    compare_scenes (stereo, left, right);
  if (stereo->n_compared >= FRAMES_TO_REFUSE && !is_one_scene (stereo)) {
    fail_as_unrelated (error);
    return NULL;
  }
  for (int view = 0; view < FC_N_VIEWS; view++) {
    if ((has_frame[view] = records[view] != NULL)) {
      stereo->rig.views[view] = records[view]->view;
      faces[view] = (Faces){ records[view]->sightings->len,
        (const FcSighting *) (gconstpointer) records[view]->sightings->data };
    }
  }

  FcRecord *result = fc_record_copy_frame (left ? left : right);
  result->frame = stereo->n_moments++;
  result->is_last = FALSE;
  if (left || !stereo->width) {
    stereo->width = result->width;
    stereo->height = result->height;
  }
  part_misfits (stereo, faces);
  pair_singles (stereo, faces);
  add_faces (stereo, faces, has_frame, result);
  return result;
}

static void
hand_on (FcStereo *stereo, FcCouple *couple, gboolean goes_on)
{
  FcTrack *piece = fc_couple_take_piece (couple, &stereo->rig);
  if (piece) {
    piece->serial = couple->previous = ++stereo->last_serial;
    piece->goes_on = goes_on;
    piece->width = stereo->width;
    piece->height = stereo->height;
    g_ptr_array_add (stereo->ended, piece);
  }
  if (!goes_on)
    g_ptr_array_remove (stereo->couples, couple);
}

void
fc_stereo_add_ended (FcStereo *stereo, const FcRecord *record, FcView view)
{
  for (guint i = 0; i < record->ended->len; i++) {
    const FcTrack *piece = record->ended->pdata[i];
    FcCouple *couple = couple_of (stereo, view, piece->id);
    if (!couple)
      continue;
    fc_couple_add_samples (couple, piece, view);
    couple->mono[view] = piece->goes_on ? piece->id : 0;
    if (!piece->goes_on)
      couple->joined[view] = G_MININT64;
    gboolean goes_on = couple->mono[FC_VIEW_LEFT] || couple->mono[FC_VIEW_RIGHT];
    /* The other view's piece ends at about the same time, and its samples go with the next. */
    if (!goes_on ||
        (couple->faces->len > 0 &&
            couple->end - fc_array_at (couple->faces, FcCoupleFace, 0)->face.time >
                FC_PIECE_DURATION * 9 / 10))
      hand_on (stereo, couple, goes_on);
  }
}

gboolean
fc_stereo_finish (FcStereo *stereo, GError **error)
{
  while (stereo->couples->len > 0)
    hand_on (stereo, stereo->couples->pdata[0], FALSE);
  return is_one_scene (stereo) || fail_as_unrelated (error);
}

void
fc_stereo_collect (FcStereo *stereo, FcRecord *record)
{
  /* While the views may be unrelated nothing goes out, so that a refused run leaves no cast. */
  if (stereo->ended->len > 0 && is_one_scene (stereo)) {
    stereo->n_collected += stereo->ended->len;
    g_ptr_array_extend_and_steal (record->ended, stereo->ended);
    stereo->ended = fc_track_array_new ();
  }
  record->n_ended = stereo->n_collected;
}
