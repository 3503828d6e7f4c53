#include "track/rig.h"

#include "base/order.h"

#define DEFAULT_MAX_DISPARITY 0.15F
#define DEFAULT_MAX_VERTICAL_OFFSET 0.08F
#define PAIRS_TO_LEARN 6

/* Boxes of one face in two views differ this much, in face heights, through the detector alone. */
#define ROW_TOLERANCE_FACES 0.3F
#define MAX_SIZE_RATIO 1.35F
#define MIN_LIKENESS 0.35F

static FcBox
to_shares (const FcRig *rig, FcBox box, FcView view)
{
  FcBox area = rig->views[view];
  box.x -= area.x;
  box.y -= area.y;
  return fc_box_scale (box, 1 / area.width, 1 / area.height);
}

/* The frame's edge cuts a box short, and moves its centre; its other side is still true. */
static float
shift_along (float left, float left_extent, float right, float right_extent)
{
  const float margin = 1e-3F;
  gboolean is_cut_low = MIN (left, right) < margin;
  gboolean is_cut_high = MAX (left + left_extent, right + right_extent) > 1 - margin;
  float side = is_cut_low == is_cut_high ? 0.5F : is_cut_low ? 1 : 0;
  return left - right + side * (left_extent - right_extent);
}

static FcPoint
shift_between (FcBox left, FcBox right)
{
  return (FcPoint){ shift_along (left.x, left.width, right.x, right.width),
    shift_along (left.y, left.height, right.y, right.height) };
}

FcPoint
fc_rig_shift (const FcRig *rig, const FcFace *face)
{
  return shift_between (to_shares (rig, face->boxes[FC_VIEW_LEFT], FC_VIEW_LEFT),
      to_shares (rig, face->boxes[FC_VIEW_RIGHT], FC_VIEW_RIGHT));
}

static float
max_disparity (const FcRig *rig)
{
  guint pixels = rig->params.max_disparity_px;
  return pixels ? (float) pixels / rig->views[FC_VIEW_LEFT].width : DEFAULT_MAX_DISPARITY;
}

float
fc_rig_cost (const FcRig *rig, const FcSighting *left_face, const FcSighting *right_face)
{
  FcBox left = to_shares (rig, fc_face_box (&left_face->face), FC_VIEW_LEFT);
  FcBox right = to_shares (rig, fc_face_box (&right_face->face), FC_VIEW_RIGHT);
  FcPoint shift = shift_between (left, right);
  guint offset_px = rig->params.max_vertical_offset_px;
  float max_offset =
      offset_px ? (float) offset_px / rig->views[FC_VIEW_LEFT].height : DEFAULT_MAX_VERTICAL_OFFSET;
  float height = MAX (left.height, right.height),
        size_ratio = height / MIN (left.height, right.height);
  float row_tolerance = ROW_TOLERANCE_FACES * height +
      (rig->n_shifts >= PAIRS_TO_LEARN ? 2 * rig->vertical_spread : max_offset);
  float row_error = fabsf (shift.y - rig->vertical_offset) / row_tolerance;

  if (fabsf (shift.x) > max_disparity (rig) ||
      fabsf (shift.y) > max_offset + ROW_TOLERANCE_FACES * height / 2 || row_error > 1 ||
      size_ratio > MAX_SIZE_RATIO)
    return FC_NO_PAIR;
  float likeness = fc_patch_likeness (&left_face->patch, &right_face->patch);
  if (likeness < MIN_LIKENESS)
    return FC_NO_PAIR;
  /* Depth changes from shot to shot, so the learnt range is a preference, not a bound. */
  float beyond = MAX (MAX (rig->least_disparity - shift.x, shift.x - rig->greatest_disparity), 0);
  float depth_error = rig->n_shifts >= PAIRS_TO_LEARN
      ? MIN (beyond / (0.3F * DEFAULT_MAX_DISPARITY), 1)
      : beyond / max_disparity (rig) / 3;
  return 2.5F * (1 - likeness) + 0.6F * row_error + 2 * (size_ratio - 1) + depth_error;
}

void
fc_rig_learn (FcRig *rig, FcPoint shift)
{
  float across[FC_RIG_MEMORY], down[FC_RIG_MEMORY];

  rig->shifts[rig->n_shifts++ % FC_RIG_MEMORY] = shift;
  guint count = MIN (rig->n_shifts, FC_RIG_MEMORY);
  if (count < PAIRS_TO_LEARN)
    return;
  for (guint i = 0; i < count; i++) {
    across[i] = rig->shifts[i].x;
    down[i] = rig->shifts[i].y;
  }
  rig->least_disparity = fc_quantile (across, count, 0.02);
  rig->greatest_disparity = fc_quantile (across, count, 0.98);
  rig->vertical_offset = fc_quantile (down, count, 0.5);
  rig->vertical_spread = fc_quantile (down, count, 0.8) - fc_quantile (down, count, 0.2);
}

void
fc_rig_bridge (const FcRig *rig, FcFace *face, FcView missing, FcPoint shift)
{
  FcView seen = missing == FC_VIEW_LEFT ? FC_VIEW_RIGHT : FC_VIEW_LEFT;
  FcBox box = to_shares (rig, face->boxes[seen], seen), area = rig->views[missing];
  float sign = missing == FC_VIEW_LEFT ? 1 : -1;

  box.x += sign * shift.x;
  box.y += sign * shift.y;
  FcBox visible = fc_box_intersect (box, (FcBox){ 0, 0, 1, 1 });
  if (fc_box_area (visible) < fc_box_area (box) / 2)
    return;
  face->boxes[missing] = fc_box_scale (visible, area.width, area.height);
  face->boxes[missing].x += area.x;
  face->boxes[missing].y += area.y;
  face->disparity_px = shift.x * rig->views[FC_VIEW_LEFT].width;
}

gboolean
fc_rig_is_at_edge (const FcRig *rig, FcBox box, FcView view)
{
  gboolean is_known = rig->n_shifts >= PAIRS_TO_LEARN;
  float least = is_known ? rig->least_disparity : -max_disparity (rig) / 3;
  float greatest = is_known ? rig->greatest_disparity : max_disparity (rig) / 3;
  FcBox shares = to_shares (rig, box, view);
  float leftmost = shares.x + MIN (view == FC_VIEW_LEFT ? -greatest : least, 0);
  float rightmost = shares.x + shares.width + MAX (view == FC_VIEW_LEFT ? -least : greatest, 0);
  float top = shares.y + (view == FC_VIEW_LEFT ? -rig->vertical_offset : rig->vertical_offset);

  return leftmost <= 1e-3F || rightmost >= 1 - 1e-3F || top < 0 || top + shares.height > 1;
}
