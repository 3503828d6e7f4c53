#include "paint/covers.h"

#include "base/order.h"

/* Bounds the memory that a high frame rate, or timestamps that stand still, can take. */
#define MAX_DELAY_FRAMES 120
/* Covers cross even a cut for this long, in case it is a frame off or one frame holds both shots.
 */
#define FRAMES_ACROSS_CUT 2
/* Pictures less alike than this are of different shots. */
#define SAME_SHOT_LIKENESS 0.5F
/* Beyond a track's end the face may have gone any way, at up to this many sizes a second, and
 * besides may go on as it did over its last frames, for up to this many sizes. */
#define DRIFT_FACES_PER_SECOND 0.8F
#define SPEED_FRAMES 4
#define MAX_RUN_ON_FACES 1.5F
/* Of a view's width: how far a face may lie from its place in the other view. */
#define MAX_DISPARITY 0.08F

typedef struct {
  FcTime time; /* of programme, whatever the timestamps do */
  guint shot;
  FcPatch scene;
  FcBox view; /* the share of the frame that was looked at */
  GArray *hidden;
} Frame;

struct FcCovers {
  float margin;
  FcTime hold, elapsed;
  GPtrArray *frames; /* the recent past, and from @next on those that wait */
  int next;
};

static void
frame_free (gpointer data)
{
  g_array_unref (((Frame *) data)->hidden);
  g_free (data);
}

FcCovers *
fc_covers_new (float margin, FcTime hold)
{
  FcCovers *covers = g_new (FcCovers, 1);
  *covers = (FcCovers){ margin, hold, .frames = g_ptr_array_new_with_free_func (frame_free) };
  return covers;
}

void
fc_covers_free (FcCovers *covers)
{
  g_ptr_array_unref (covers->frames);
  g_free (covers);
}

guint
fc_covers_delay_frames (FcTime hold, FcTime frame_duration)
{
  return MIN (hold / MAX (frame_duration, 1) + 1, MAX_DELAY_FRAMES);
}

static const Frame *
frame_at (const FcCovers *covers, int index)
{
  return index >= 0 && index < (int) covers->frames->len ? covers->frames->pdata[index] : NULL;
}

static gboolean
look_alike (const Frame *a, const Frame *b)
{
  return fc_patch_likeness (&a->scene, &b->scene) > SAME_SHOT_LIKENESS;
}

void
fc_covers_push (FcCovers *covers, const FcRecord *record, GArray *hidden)
{
  const Frame *before = frame_at (covers, (int) covers->frames->len - 1);
  Frame *frame = g_new (Frame, 1);

  *frame = (Frame){ covers->elapsed, 0, record->scene,
    fc_box_scale (record->view, 1 / (float) record->width, 1 / (float) record->height), hidden };
  if (before)
    frame->shot = before->shot + !look_alike (before, frame);
  covers->elapsed += record->duration;
  g_ptr_array_add (covers->frames, frame);
}

gboolean
fc_covers_is_ready (const FcCovers *covers)
{
  const Frame *oldest = frame_at (covers, covers->next);
  return oldest &&
      (covers->elapsed - oldest->time > covers->hold ||
          covers->frames->len - covers->next > MAX_DELAY_FRAMES);
}

/* A cast's track numbers are not the detector's. */
static gpointer
key_of (const FcMark *mark)
{
  return GSIZE_TO_POINTER (mark->track << 2 | (mark->entry != NULL) << 1 | mark->view);
}

static FcBox
widen (FcBox box, float across, float down)
{
  return (FcBox){ box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down };
}

/* @mark's box, stretched the way that it would go in @n_frames more. @earlier is further from the
 * track's end by SPEED_FRAMES, or NULL. */
static FcBox
run_on (const FcMark *mark, const Frame *earlier, int n_frames)
{
  FcBox box = mark->box;

  for (guint i = 0; earlier && i < earlier->hidden->len; i++) {
    const FcMark *other = fc_array_at (earlier->hidden, FcMark, i);
    if (key_of (other) != key_of (mark))
      continue;
    FcPoint from = fc_box_centre (other->box), to = fc_box_centre (box);
    float steps = (float) n_frames / SPEED_FRAMES;
    float dx = CLAMP ((to.x - from.x) * steps / box.width, -MAX_RUN_ON_FACES, MAX_RUN_ON_FACES);
    float dy = CLAMP ((to.y - from.y) * steps / box.height, -MAX_RUN_ON_FACES, MAX_RUN_ON_FACES);
    return (FcBox){ box.x + MIN (dx, 0) * box.width, box.y + MIN (dy, 0) * box.height,
      (1 + fabsf (dx)) * box.width, (1 + fabsf (dy)) * box.height };
  }
  return box;
}

/* In a packed stereo frame nobody has looked at the other view, so all of it that may hold the
 * same face is covered. */
static void
add_other_view (GArray *boxes, FcBox box, FcBox view)
{
  gboolean is_beside = view.width < 0.75F;

  if (!is_beside && view.height >= 0.75F)
    return;
  FcPoint shift = { is_beside ? copysignf (0.5F, 0.25F - view.x) : 0,
    is_beside ? 0 : copysignf (0.5F, 0.25F - view.y) };
  box = fc_box_intersect (widen (box, MAX_DISPARITY * view.width, 0), view);
  box.x += shift.x;
  box.y += shift.y;
  if (fc_box_area (box) > 0)
    g_array_append_val (boxes, box);
}

/* Covers the tracks of the frame @offset away that are not in @covered yet. */
static void
add_frame (const FcCovers *covers, int offset, GHashTable *covered, GArray *boxes)
{
  const Frame *frame = frame_at (covers, covers->next),
              *other = frame_at (covers, covers->next + offset);
  FcTime apart = other ? ABS (other->time - frame->time) : 0;

  /* After a flash, the picture is the same again. */
  if (!other || apart > covers->hold ||
      (other->shot != frame->shot && ABS (offset) > FRAMES_ACROSS_CUT &&
          !look_alike (frame, other)))
    return;
  float margin = covers->margin + DRIFT_FACES_PER_SECOND * (float) fc_seconds (apart);
  const Frame *earlier =
      frame_at (covers, covers->next + offset + FC_COMPARE (offset, 0) * SPEED_FRAMES);
  for (guint i = 0; i < other->hidden->len; i++) {
    const FcMark *mark = fc_array_at (other->hidden, FcMark, i);
    /* A face that is cleared in this very frame needs no cover from its track's other frames. */
    if ((mark->is_cleared && offset != 0) || !g_hash_table_add (covered, key_of (mark)) ||
        mark->is_cleared)
      continue;
    FcBox box = widen (
        run_on (mark, earlier, ABS (offset)), margin * mark->box.width, margin * mark->box.height);
    g_array_append_val (boxes, box);
    if (!mark->has_twin)
      add_other_view (boxes, box, other->view);
  }
}

GArray *
fc_covers_pop (FcCovers *covers)
{
  g_autoptr (GHashTable) covered = g_hash_table_new (NULL, NULL);
  GArray *boxes = fc_array_new (FcBox);
  FcTime now = frame_at (covers, covers->next)->time;

  add_frame (covers, 0, covered, boxes);
  for (int distance = 1; distance < (int) covers->frames->len; distance++) {
    add_frame (covers, -distance, covered, boxes);
    add_frame (covers, distance, covered, boxes);
  }
  covers->next++;
  while (covers->next > SPEED_FRAMES &&
      (now - frame_at (covers, SPEED_FRAMES)->time > covers->hold ||
          covers->next > MAX_DELAY_FRAMES)) {
    g_ptr_array_remove_index (covers->frames, 0);
    covers->next--;
  }
  return boxes;
}
