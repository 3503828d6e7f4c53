#include "track/follower.h"

#include "base/assignment.h"
#include "base/bounds.h"
#include "base/error.h"
#include "base/order.h"

/* A face must be clear to start a trail, but may then turn away or blur. */
#define START_SCORE 0.7F
#define GO_ON_SCORE 0.5F

/* The most that one face differs from itself a look later. Past these, shorter steps are tried:
 * real movement gets through in those, and another person after a missed cut does not. */
#define MAX_SHIFT_FACES 0.6F
#define MAX_GROWTH 1.45F
#define MIN_LIKENESS 0.5F
#define MIN_LIKENESS_AFTER_GAP 0.6F
#define LIKENESS_WEIGHT 2.0F
#define NO_MATCH 100.0F

/* A face that still looks this much as the detector last saw it, in the same place, is not shown
 * to the detector again. */
#define STILL_LIKENESS 0.95F

/* Two boxes that overlap this much are on the same face. */
#define TAKEN_OVERLAP 0.4F
/* Faces closer than this many sizes, which move against each other by more than the second, cross.
 */
#define CROSSING_FACES 1.0F
#define CROSSING_SHIFT_FACES 0.08F

static FcKey
key_new (const FcFollower *follower, gint64 frame, const FcDetection *face)
{
  return (
      FcKey){ frame, *face, fc_patch_of (fc_reel_image (follower->reel, frame), face->box), FALSE };
}

static float
distance_in_faces (FcBox a, FcBox b)
{
  return fc_point_distance (fc_box_centre (a), fc_box_centre (b)) /
      MAX (fc_box_size (a), fc_box_size (b));
}

static gboolean
is_near (FcBox expected, FcBox found)
{
  float growth = fc_box_size (found) / fc_box_size (expected);
  return distance_in_faces (expected, found) < MAX_SHIFT_FACES && growth < MAX_GROWTH &&
      growth > 1 / MAX_GROWTH;
}

static float
match_cost (const FcTrail *trail, FcDirection direction, FcBox expected, const FcKey *key)
{
  const FcKey *end = fc_trail_end (trail, direction);
  gboolean after_gap = trail->state == FC_TRAIL_LOST;

  if (key->face.score < (after_gap ? START_SCORE : GO_ON_SCORE) ||
      !(is_near (expected, key->face.box) || is_near (end->face.box, key->face.box)))
    return NO_MATCH;
  float likeness = fc_patch_likeness (&end->patch, &key->patch);
  if (likeness < (after_gap ? MIN_LIKENESS_AFTER_GAP : MIN_LIKENESS))
    return NO_MATCH;
  return distance_in_faces (expected, key->face.box) + LIKENESS_WEIGHT * (1 - likeness);
}

/* Whether a trail is on the face at @box in @frame. */
static gboolean
is_taken (const FcFollower *follower, gint64 frame, FcBox box)
{
  for (guint i = 0; i < follower->trails->len; i++) {
    FcBox other;
    if (fc_trail_locate (follower->trails->pdata[i], frame, &other) &&
        fc_box_overlap (box, other) > TAKEN_OVERLAP)
      return TRUE;
  }
  return FALSE;
}

/* Appends to @faces those near @expected. A neighbour that the glance cuts in half is left out. */
static gboolean
glance (const FcFollower *follower, gint64 frame, FcBox expected, GArray *faces, GError **error)
{
  guint first = faces->len;
  if (!fc_detector_glance (
          follower->detector, fc_reel_image (follower->reel, frame), expected, faces, error))
    return FALSE;
  for (guint i = faces->len; i-- > first;)
    if (!is_near (expected, fc_array_at (faces, FcDetection, i)->box))
      g_array_remove_index (faces, i);
  return TRUE;
}

/* Extends @trail towards @target, by @step frames at a time and by half that after each miss,
 * until it is there or even the next frame lacks the face. */
static gboolean
walk (FcFollower *follower, FcTrail *trail, FcDirection direction, gint64 target, gint64 step,
    GError **error)
{
  g_autoptr (GArray) faces = fc_array_new (FcDetection);

  for (gint64 from; (from = fc_trail_end (trail, direction)->frame) != target && step > 0;) {
    step = MIN (step, ABS (target - from));
    gint64 frame = from + direction * step;
    FcBox expected = fc_trail_predict (trail, frame);
    float least_cost = NO_MATCH;
    FcKey best;

    if (!glance (follower, frame, expected, g_array_set_size (faces, 0), error))
      return FALSE;
    for (guint i = 0; i < faces->len; i++) {
      FcKey key = key_new (follower, frame, fc_array_at (faces, FcDetection, i));
      float cost = match_cost (trail, direction, expected, &key);
      if (cost < least_cost && !is_taken (follower, frame, key.face.box)) {
        least_cost = cost;
        best = key;
      }
    }
    if (least_cost < NO_MATCH)
      fc_trail_extend (trail, &best);
    else
      step /= 2;
  }
  return TRUE;
}

/* Gives each of @faces to the trail that it suits, all at once, so that of two faces that cross
 * neither takes the other's place. */
static void
assign (const FcFollower *follower, gint64 frame, GPtrArray *trails, GArray *faces)
{
  g_autofree FcKey *keys = g_new (FcKey, faces->len + 1);
  g_autofree float *costs = g_new (float, (gsize) trails->len * faces->len + 1);

  for (guint j = 0; j < faces->len; j++)
    keys[j] = key_new (follower, frame, fc_array_at (faces, FcDetection, j));
  for (guint i = 0; i < trails->len; i++) {
    FcBox expected = fc_trail_predict (trails->pdata[i], frame);
    for (guint j = 0; j < faces->len; j++)
      costs[(gsize) i * faces->len + j] =
          match_cost (trails->pdata[i], FC_FORWARDS, expected, &keys[j]);
  }
  g_autofree int *face_of = fc_assign (costs, trails->len, faces->len, 2);
  for (guint i = 0; i < trails->len; i++)
    if (face_of[i] != FC_UNASSIGNED)
      fc_trail_extend (trails->pdata[i], &keys[face_of[i]]);
}

static GPtrArray *
open_trails (const FcFollower *follower)
{
  GPtrArray *open = g_ptr_array_new ();
  for (guint i = 0; i < follower->trails->len; i++)
    if (((FcTrail *) follower->trails->pdata[i])->state != FC_TRAIL_CLOSED)
      g_ptr_array_add (open, follower->trails->pdata[i]);
  return open;
}

static gboolean
extend_if_still (const FcFollower *follower, FcTrail *trail, gint64 frame)
{
  FcKey key = *fc_trail_end (trail, FC_FORWARDS);
  FcPatch now = fc_patch_of (fc_reel_image (follower->reel, frame), key.face.box);

  if (trail->state != FC_TRAIL_SEEN || fc_patch_likeness (&key.patch, &now) < STILL_LIKENESS)
    return FALSE;
  key.frame = frame;
  key.is_echo = TRUE;
  fc_trail_extend (trail, &key);
  return TRUE;
}

static gboolean
follow_known (FcFollower *follower, gint64 frame, GArray *scanned, GError **error)
{
  g_autoptr (GPtrArray) open = open_trails (follower);
  g_autoptr (GArray) faces = fc_array_new (FcDetection);

  for (guint i = open->len; i-- > 0;) {
    if (extend_if_still (follower, open->pdata[i], frame))
      g_ptr_array_remove_index (open, i);
    else if (!glance (follower, frame, fc_trail_predict (open->pdata[i], frame), faces, error))
      return FALSE;
  }
  /* A glance sees a face at the best size, so a scan's box counts only where there is no other. */
  guint n_glanced = faces->len;
  for (guint i = 0; scanned && i < scanned->len; i++) {
    const FcDetection *face = fc_array_at (scanned, FcDetection, i);
    guint j = 0;
    while (j < n_glanced &&
        fc_box_overlap (face->box, fc_array_at (faces, FcDetection, j)->box) < TAKEN_OVERLAP)
      j++;
    if (j == n_glanced)
      g_array_append_vals (faces, face, 1);
  }
  fc_detections_suppress (faces);
  for (guint i = faces->len; i-- > 0;)
    if (is_taken (follower, frame, fc_array_at (faces, FcDetection, i)->box))
      g_array_remove_index (faces, i);
  assign (follower, frame, open, faces);

  for (guint i = 0; i < open->len; i++) {
    FcTrail *trail = open->pdata[i];
    gint64 missed = frame - fc_trail_end (trail, FC_FORWARDS)->frame;
    if (trail->state == FC_TRAIL_SEEN &&
        !walk (follower, trail, FC_FORWARDS, frame, missed / 2, error))
      return FALSE;
    trail->state =
        fc_trail_end (trail, FC_FORWARDS)->frame == frame ? FC_TRAIL_SEEN : FC_TRAIL_LOST;
  }
  return TRUE;
}

/* Starts a trail at a scan's @candidate, if a closer look agrees that it is a face. */
static gboolean
consider (FcFollower *follower, gint64 frame, const FcDetection *candidate, GError **error)
{
  g_autoptr (GArray) faces = fc_array_new (FcDetection);

  if (is_taken (follower, frame, candidate->box))
    return TRUE;
  if (!glance (follower, frame, candidate->box, faces, error))
    return FALSE;
  const FcDetection *face = faces->len > 0 ? fc_array_at (faces, FcDetection, 0) : NULL;
  if (!face || face->score < GO_ON_SCORE || MAX (face->score, candidate->score) < START_SCORE ||
      fc_box_size (face->box) < follower->min_face_px || is_taken (follower, frame, face->box))
    return TRUE;

  FcKey key = key_new (follower, frame, face);
  FcTrail *trail = fc_trail_new (&key);
  g_ptr_array_add (follower->trails, trail);
  return walk (follower, trail, FC_BACKWARDS, MAX (follower->shot_start, follower->reel->first),
      follower->step_frames, error);
}

static gboolean
check_count (const GArray *faces, GError **error)
{
  guint n_clear = 0;
  for (guint i = 0; faces && i < faces->len; i++)
    n_clear += fc_array_at (faces, FcDetection, i)->score >= START_SCORE;
  return n_clear <= FC_MAX_FACES_PER_FRAME ||
      fc_fail (error, FC_ERROR_LIMIT, "A frame has %u faces; the limit is %d. Raise min-face-size",
          n_clear, FC_MAX_FACES_PER_FRAME);
}

gboolean
fc_follower_take (FcFollower *follower, gint64 frame, GArray *marked, GError **error)
{
  g_autoptr (GPtrArray) open = open_trails (follower);
  g_autoptr (GArray) seen = fc_array_new (FcDetection);

  if (!check_count (marked, error))
    return FALSE;
  for (guint i = 0; i < marked->len; i++) {
    FcDetection *face = fc_array_at (marked, FcDetection, i);
    if (!glance (follower, frame, face->box, g_array_set_size (seen, 0), error))
      return FALSE;
    if (seen->len > 0)
      memcpy (
          face->landmarks, fc_array_at (seen, FcDetection, 0)->landmarks, sizeof face->landmarks);
    else
      fc_detection_guess_landmarks (face);
    face->score = MAX (seen->len > 0 ? fc_array_at (seen, FcDetection, 0)->score : 0, START_SCORE);
  }
  assign (follower, frame, open, marked);
  for (guint i = 0; i < marked->len; i++) {
    FcKey key = key_new (follower, frame, fc_array_at (marked, FcDetection, i));
    if (!is_taken (follower, frame, key.face.box))
      g_ptr_array_add (follower->trails, fc_trail_new (&key));
  }
  return TRUE;
}

gboolean
fc_follower_look (FcFollower *follower, gint64 frame, GArray *scanned, GError **error)
{
  if (!check_count (scanned, error) || !follow_known (follower, frame, scanned, error))
    return FALSE;
  for (guint i = 0; scanned && i < scanned->len; i++)
    if (!consider (follower, frame, fc_array_at (scanned, FcDetection, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
cross (const FcTrail *a, const FcTrail *b, gint64 frame)
{
  FcBox a_seen = fc_trail_end (a, FC_FORWARDS)->face.box,
        b_seen = fc_trail_end (b, FC_FORWARDS)->face.box;
  float before = distance_in_faces (a_seen, b_seen);
  if (before > CROSSING_FACES + 2 * MAX_SHIFT_FACES)
    return FALSE;
  float now = distance_in_faces (fc_trail_predict (a, frame), fc_trail_predict (b, frame));
  return MIN (before, now) < CROSSING_FACES && fabsf (now - before) > CROSSING_SHIFT_FACES;
}

gboolean
fc_follower_expects_crossing (const FcFollower *follower, gint64 frame)
{
  for (guint i = 0; i < follower->trails->len; i++) {
    const FcTrail *trail = follower->trails->pdata[i];
    for (guint j = 0; trail->state == FC_TRAIL_SEEN && j < i; j++) {
      const FcTrail *other = follower->trails->pdata[j];
      if (other->state == FC_TRAIL_SEEN && cross (trail, other, frame))
        return TRUE;
    }
  }
  return FALSE;
}

void
fc_follower_close_all (FcFollower *follower)
{
  for (guint i = 0; i < follower->trails->len; i++)
    ((FcTrail *) follower->trails->pdata[i])->state = FC_TRAIL_CLOSED;
}

void
fc_follower_start_again (FcFollower *follower, guint n_kept)
{
  g_ptr_array_set_size (follower->trails, (gint) n_kept);
  fc_follower_close_all (follower);
  follower->shot_start = MAX (follower->shot_start, follower->reel->first);
  for (guint i = 0; i < n_kept; i++)
    follower->shot_start = MAX (
        follower->shot_start, fc_trail_end (follower->trails->pdata[i], FC_FORWARDS)->frame + 1);
}

GArray *
fc_follower_boxes_at (const FcFollower *follower, gint64 frame)
{
  GArray *boxes = fc_array_new (FcBox);

  for (guint i = 0; i < follower->trails->len; i++) {
    FcBox box;
    if (fc_trail_locate (follower->trails->pdata[i], frame, &box)) {
      box = fc_image_to_buffer (fc_reel_image (follower->reel, frame), box);
      g_array_append_val (boxes, box);
    }
  }
  return boxes;
}
