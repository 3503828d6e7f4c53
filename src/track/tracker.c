#include "track/tracker.h"

#include "base/order.h"
#include "track/follower.h"
#include "track/publisher.h"
#include "track/scout.h"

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
  gint64 next_to_study; /* the frames before it are cut into shots and looked at */
  gint64 last_look;
  gint64 ready_end;  /* the frames before it can be popped */
  gint64 last_frame; /* of the stream, once that is known; else -1 */
  gint64 max_delay_frames;
  guint haste;
  FcLayout found_layout;
  gint64 next_guess; /* the frame at which to ask about the packing again */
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
  tracker->found_layout = FC_LAYOUT_MONO;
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
fc_tracker_found_layout (const FcTracker *tracker)
{
  return tracker->found_layout;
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

static gboolean
look (FcTracker *tracker, gint64 frame, FcOccasion occasion, GError **error)
{
  FcHeldFrame *held = fc_reel_at (&tracker->reel, frame);
  g_autoptr (GArray) scanned = NULL;

  tracker->last_look = frame;
  if (held->frame.marked)
    return fc_follower_take (&tracker->follower, frame, held->frame.marked, error);
  return fc_scout_scan (&tracker->scout, frame, &held->frame.image, &held->thumbnail, occasion,
             tracker->follower.step_frames * tracker->haste, &scanned, error) &&
      fc_follower_look (&tracker->follower, frame, scanned, error);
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

/* For a frame whose packing nobody declared. Returns whether that has changed. */
static gboolean
select_found_view (FcTracker *tracker, gint64 frame, gboolean starts_a_shot)
{
  FcFrame *held = &fc_reel_at (&tracker->reel, frame)->frame;
  FcLayout before = tracker->found_layout;

  if (starts_a_shot || frame == tracker->next_guess) {
    FcLayout layout = fc_packing_guess (&held->image);
    /* A shot that fades in from black shows its packing only later. */
    tracker->next_guess = layout == FC_LAYOUT_AUTO ? frame + step_frames (held->duration) : -1;
    tracker->found_layout = layout == FC_LAYOUT_AUTO ? before : layout;
  }
  fc_packing_select (&held->image, tracker->found_layout, held->view);
  return tracker->found_layout != before;
}

static gboolean
study (FcTracker *tracker, gint64 frame, GError **error)
{
  FcHeldFrame *held = fc_reel_at (&tracker->reel, frame);
  gboolean is_new = starts_shot (tracker, frame);

  if (held->frame.layout == FC_LAYOUT_AUTO)
    is_new |= select_found_view (tracker, frame, is_new);
  for (guint i = 0; held->frame.marked && i < held->frame.marked->len; i++) {
    FcDetection *face = fc_array_at (held->frame.marked, FcDetection, i);
    face->box = fc_image_to_upright (&held->frame.image, face->box);
  }

  if (is_new && !end_shot (tracker, frame - 1, error))
    return FALSE;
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
