#include "track/tracker.h"

#include "base/order.h"
#include "track/follower.h"
#include "track/publisher.h"
#include "track/scout.h"
#include "track/unpacker.h"

#define LOOK_INTERVAL (238 * FC_MILLISECOND)
#define MAX_STEP_FRAMES 14
#define MIN_DELAY_FRAMES (FC_CUT_CONTEXT_FRAMES + 1)
#define CROSSING_STEP_FRAMES 2
/* The box of a face of exactly min-face-size may come out a little smaller. */
#define SIZE_TOLERANCE 0.8F

const FcTrackerParams fc_tracker_defaults = { .samples = 6 };

struct FcTracker {
  FcTrackerParams params;
  FcReel reel;
  FcScout scout;
  FcFollower follower;
  FcPublisher publisher;
  FcUnpacker unpacker;
  gint64 next_to_study; /* the frames before it are cut into shots and looked at */
  gint64 last_look;
  gint64 ready_end;  /* the frames before it can be popped */
  gint64 last_frame; /* of the stream, once that is known; else -1 */
  gint64 max_delay_frames;
  guint haste;
};

static gint64
step_frames (FcTime frame_duration)
{
  FcTime duration = MAX (frame_duration, 1);
  return CLAMP ((LOOK_INTERVAL + duration / 2) / duration, 1, MAX_STEP_FRAMES);
}

guint
fc_tracker_delay_frames (FcTime frame_duration)
{
  return FC_LOOKS_PER_SCAN * step_frames (frame_duration) + FC_CUT_CONTEXT_FRAMES;
}

FcTracker *
fc_tracker_new (const FcTrackerParams *params, FcDetector *detector)
{
  FcTracker *tracker = g_new0 (FcTracker, 1);
  GPtrArray *trails = g_ptr_array_new_with_free_func ((GDestroyNotify) fc_trail_free);

  tracker->params = *params;
  tracker->last_frame = -1;
  tracker->max_delay_frames = FC_REEL_CAPACITY;
  tracker->haste = 1;
  tracker->unpacker = FC_UNPACKER_INIT;
  tracker->scout.detector = detector;
  tracker->scout.min_face_px = (float) params->min_face_px;
  tracker->scout.interval_frames = params->interval_frames;
  tracker->follower = (FcFollower){ .detector = detector,
    .reel = &tracker->reel,
    .trails = trails,
    .min_face_px = SIZE_TOLERANCE * (float) params->min_face_px };
  tracker->publisher =
      (FcPublisher){ .trails = trails, .samples = params->samples, .ended = fc_track_array_new () };
  return tracker;
}

void
fc_tracker_free (FcTracker *tracker)
{
  fc_tracker_flush (tracker);
  g_ptr_array_unref (tracker->publisher.ended);
  g_ptr_array_unref (tracker->follower.trails);
  fc_detector_free (tracker->scout.detector);
  g_free (tracker);
}

void
fc_tracker_set_haste (FcTracker *tracker, guint haste)
{
  tracker->haste = MAX (haste, 1);
}

FcLayout
fc_tracker_proven_layout (const FcTracker *tracker)
{
  return tracker->unpacker.proven;
}

static gboolean
starts_shot (FcTracker *tracker, gint64 frame)
{
  FcCutFrame frames[2 * FC_CUT_CONTEXT_FRAMES + 1];
  for (int i = 0; i < (int) G_N_ELEMENTS (frames); i++) {
    gint64 other = frame + i - FC_CUT_CONTEXT_FRAMES;
    const FcHeldFrame *held = fc_reel_at (&tracker->reel, other);
    frames[i] = (FcCutFrame){ &held->thumbnail,
      other >= 0 && other < tracker->reel.end ? held->change : 0 };
  }
  return fc_reel_at (&tracker->reel, frame)->frame.after_break || fc_is_cut (frames);
}

/* The marked faces that are in the view, in upright pixels. */
static GArray *
marks_in_view (const FcFrame *frame)
{
  GArray *faces = fc_array_new (FcDetection);

  for (guint i = 0; i < frame->marked->len; i++) {
    FcDetection face = *fc_array_at (frame->marked, FcDetection, i);
    if (fc_box_overlap (face.box, frame->image.area) > 0) {
      face.box = fc_image_to_upright (&frame->image, face.box);
      g_array_append_val (faces, face);
    }
  }
  return faces;
}

static gboolean
look_at_view (FcTracker *tracker, gint64 frame, FcOccasion occasion, GError **error)
{
  FcHeldFrame *held = fc_reel_at (&tracker->reel, frame);
  g_autoptr (GArray) faces = held->frame.marked ? marks_in_view (&held->frame) : NULL;

  tracker->last_look = frame;
  if (faces)
    return fc_follower_take (&tracker->follower, frame, faces, error);
  return fc_scout_scan (&tracker->scout, frame, &held->frame.image, &held->thumbnail, occasion,
             tracker->follower.step_frames * tracker->haste, &faces, error) &&
      fc_follower_look (&tracker->follower, frame, faces, error);
}

/* If its faces show that an undeclared frame is packed, looks again at one view. */
static gboolean
look (FcTracker *tracker, gint64 frame, FcOccasion occasion, GError **error)
{
  const FcHeldFrame *held = fc_reel_at (&tracker->reel, frame);
  FcFollower *follower = &tracker->follower;
  FcUnpacker *unpacker = &tracker->unpacker;
  guint n_known = follower->trails->len;

  if (!look_at_view (tracker, frame, occasion, error))
    return FALSE;
  if (held->frame.layout != FC_LAYOUT_AUTO || unpacker->current != FC_LAYOUT_MONO)
    return TRUE;
  if (follower->trails->len > n_known)
    fc_unpacker_prove (unpacker, follower, frame);
  else if (!held->frame.marked && tracker->scout.fine.frame == frame &&
      !fc_unpacker_probe (unpacker, tracker->scout, *follower, frame, occasion, error))
    return FALSE;
  if (unpacker->current == FC_LAYOUT_MONO)
    return TRUE;

  fc_follower_start_again (follower, n_known);
  for (gint64 other = follower->shot_start; other <= frame; other++)
    fc_unpacker_select (unpacker, fc_reel_at (&tracker->reel, other));
  return follower->shot_start > frame ||
      look_at_view (tracker, frame, MAX (occasion, FC_OCCASION_NEW_SHOT), error);
}

/* Follows the open trails to @frame, the shot's last, and closes them. */
static gboolean
end_shot (FcTracker *tracker, gint64 frame, GError **error)
{
  gboolean is_open = tracker->last_look < frame && frame >= tracker->reel.first &&
      !fc_reel_at (&tracker->reel, frame)->frame.marked;
  gboolean ok = !is_open || look (tracker, frame, FC_OCCASION_END_OF_SHOT, error);
  tracker->last_look = frame;
  fc_follower_close_all (&tracker->follower);
  return ok;
}

static gboolean
is_look_due (FcTracker *tracker, gint64 frame)
{
  guint interval = tracker->params.interval_frames;
  gint64 waited = frame - tracker->last_look, step = tracker->follower.step_frames;

  if (fc_reel_at (&tracker->reel, frame)->frame.marked)
    return fc_reel_at (&tracker->reel, frame)->frame.marked->len > 0;
  /* Haste beyond this thins out only the scans: longer steps would add to the delay. */
  if (waited >= step * MIN (tracker->haste, FC_LOOKS_PER_SCAN))
    return TRUE;
  if (tracker->haste > 1)
    return FALSE;
  return (interval > 0 && frame - tracker->scout.fine.frame >= interval) ||
      (waited >= CROSSING_STEP_FRAMES && fc_follower_expects_crossing (&tracker->follower, frame));
}

static gboolean
study (FcTracker *tracker, gint64 frame, GError **error)
{
  FcHeldFrame *held = fc_reel_at (&tracker->reel, frame);
  gboolean is_new = starts_shot (tracker, frame) || frame == tracker->follower.shot_start;

  /* Before the review: a shot's last look needs that shot's own suspicion of a packing. */
  if (is_new && !end_shot (tracker, frame - 1, error))
    return FALSE;
  if (held->frame.layout == FC_LAYOUT_AUTO) {
    FcLayout layout = fc_unpacker_review (
        &tracker->unpacker, held, frame, is_new, step_frames (held->frame.duration));
    gboolean changes_mid_shot = !is_new && layout != tracker->unpacker.current;
    if (changes_mid_shot && !end_shot (tracker, frame - 1, error))
      return FALSE;
    is_new |= changes_mid_shot;
    tracker->unpacker.current = layout;
    fc_unpacker_select (&tracker->unpacker, held);
  }
  tracker->follower.step_frames =
      CLAMP ((tracker->max_delay_frames - FC_CUT_CONTEXT_FRAMES) / FC_LOOKS_PER_SCAN, 1,
          step_frames (held->frame.duration));
  if (is_new) {
    tracker->follower.shot_start = frame;
    return look (
        tracker, frame, tracker->last_frame == 0 ? FC_OCCASION_PHOTO : FC_OCCASION_NEW_SHOT, error);
  }
  return !is_look_due (tracker, frame) || look (tracker, frame, FC_OCCASION_WITHIN_SHOT, error);
}

static gboolean
study_up_to (FcTracker *tracker, gint64 end, GError **error)
{
  while (tracker->next_to_study < end)
    if (!study (tracker, tracker->next_to_study++, error))
      return FALSE;
  return TRUE;
}

/* A frame goes only once a later one has been looked at: until then, trails may reach it. */
static void
make_old_frames_ready (FcTracker *tracker)
{
  const FcFrame *newest = &fc_reel_at (&tracker->reel, tracker->reel.end - 1)->frame;
  gint64 old_enough = tracker->reel.end -
      MIN (fc_tracker_delay_frames (newest->duration), tracker->max_delay_frames);

  tracker->ready_end =
      MAX (tracker->ready_end, newest->marked ? old_enough : MIN (old_enough, tracker->last_look));
}

gboolean
fc_tracker_push (FcTracker *tracker, const FcFrame *frame, GError **error)
{
  FcReel *reel = &tracker->reel;
  g_assert (reel->end - reel->first < FC_REEL_CAPACITY - FC_CUT_CONTEXT_FRAMES);
  FcHeldFrame *held = fc_reel_at (reel, reel->end), *before = fc_reel_at (reel, reel->end - 1);

  held->frame = *frame;
  held->whole = frame->image;
  held->frame.after_break |= reel->first == reel->end;
  fc_packing_select (&held->frame.image, frame->layout, frame->view);
  fc_thumbnail_fill (&held->thumbnail, &held->frame.image);
  held->change =
      held->frame.after_break ? 0 : fc_thumbnail_change (&before->thumbnail, &held->thumbnail);
  reel->end++;

  if (!study_up_to (tracker, reel->end - FC_CUT_CONTEXT_FRAMES, error))
    return FALSE;
  make_old_frames_ready (tracker);
  return TRUE;
}

gboolean
fc_tracker_hold_fewer (FcTracker *tracker, GError **error)
{
  gint64 delay = tracker->reel.end - tracker->reel.first - 1, latest = tracker->next_to_study - 1;

  if (delay < MIN_DELAY_FRAMES)
    return TRUE;
  tracker->max_delay_frames = MIN (tracker->max_delay_frames, delay);
  if (latest > tracker->last_look && !look (tracker, latest, FC_OCCASION_WITHIN_SHOT, error))
    return FALSE;
  make_old_frames_ready (tracker);
  return TRUE;
}

gboolean
fc_tracker_drain (FcTracker *tracker, gboolean is_end, GError **error)
{
  gint64 end = tracker->reel.end;

  tracker->last_frame = is_end ? end - 1 : -1;
  if (!study_up_to (tracker, end, error) || !end_shot (tracker, end - 1, error))
    return FALSE;
  tracker->ready_end = end;
  return TRUE;
}

static void
let_go_of_first (FcReel *reel)
{
  FcHeldFrame *held = fc_reel_at (reel, reel->first++);
  g_clear_pointer (&held->frame.marked, g_array_unref);
}

gboolean
fc_tracker_pop (FcTracker *tracker, FcRecord **record)
{
  gint64 frame = tracker->reel.first;
  if (frame >= tracker->ready_end)
    return FALSE;

  *record = fc_publisher_release (&tracker->publisher, frame, fc_reel_at (&tracker->reel, frame));
  (*record)->is_last = frame == tracker->last_frame;
  let_go_of_first (&tracker->reel);
  return TRUE;
}

void
fc_tracker_flush (FcTracker *tracker)
{
  FcReel *reel = &tracker->reel;
  gint64 n_popped = reel->first;

  while (reel->first < reel->end)
    let_go_of_first (reel);
  reel->first = reel->end = tracker->next_to_study = tracker->ready_end = n_popped;
  tracker->last_look = n_popped - 1;
  tracker->last_frame = -1;
  fc_publisher_end_all (&tracker->publisher);
}
