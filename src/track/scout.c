#include "track/scout.h"

#include "base/order.h"

/* The frame's longer side, in the detector's pixels; at 16:9 these fill its cells. A fine scan
 * keeps to FINE_SCALE between its two bounds, which finds faces of 40 px. A coarse one costs a
 * quarter of the least, and also finds close-ups that are too large for a fine one. */
#define PHOTO_SIDE_PX 1280
#define MIN_FINE_SIDE_PX 568
#define MAX_FINE_SIDE_PX 1136
#define FINE_SCALE 0.444F
#define COARSE_SIDE_PX 284
#define MAX_ENLARGEMENT 2.0F

#define LOOKS_PER_FINE_SCAN 8
/* Even a still picture is scanned again after this many times the usual wait: a face may fade in.
 */
#define STILL_PATIENCE 4
/* A coarse scan misses faces below this share of the size that is found reliably. */
#define COARSE_MARGIN 0.8F

static gboolean
is_due (const FcLastScan *last, gint64 frame, const FcThumbnail *thumbnail, gint64 wait_frames)
{
  gint64 waited = frame - last->frame;
  return waited >= STILL_PATIENCE * wait_frames ||
      (waited >= wait_frames && fc_thumbnail_stirred (&last->thumbnail, thumbnail));
}

static float
fine_scale (const FcScout *scout, float side, FcOccasion occasion)
{
  if (scout->min_face_px > 0)
    return MIN (fc_detector_min_face_px (scout->detector) / scout->min_face_px, MAX_ENLARGEMENT);
  float fine_side = CLAMP (floorf (FINE_SCALE * side), MIN_FINE_SIDE_PX, MAX_FINE_SIDE_PX);
  return MIN ((occasion == FC_OCCASION_PHOTO ? PHOTO_SIDE_PX : fine_side) / side, 1);
}

static float
smallest_clear_face (const GArray *faces)
{
  float smallest = INFINITY;
  for (guint i = 0; i < faces->len; i++) {
    const FcDetection *face = fc_array_at (faces, FcDetection, i);
    if (face->score > 0.7F)
      smallest = MIN (smallest, fc_box_size (face->box));
  }
  return smallest;
}

gboolean
fc_scout_scan (FcScout *scout, gint64 frame, const FcImage *image, const FcThumbnail *thumbnail,
    FcOccasion occasion, gint64 step_frames, GArray **found, GError **error)
{
  gboolean is_new = occasion >= FC_OCCASION_NEW_SHOT, fixed = scout->interval_frames > 0;
  gboolean is_photo = occasion == FC_OCCASION_PHOTO;
  gint64 fine_looks = scout->needs_fine ? LOOKS_PER_FINE_SCAN / 2 : LOOKS_PER_FINE_SCAN;
  /* No later scan could trace a face back into the end of a shot. */
  gint64 coarse_looks = occasion == FC_OCCASION_END_OF_SHOT ? 1 : FC_LOOKS_PER_SCAN;
  gboolean fine = is_new ||
      (fixed ? frame - scout->fine.frame >= scout->interval_frames
             : is_due (&scout->fine, frame, thumbnail, fine_looks * step_frames));
  if (!fine && (fixed || !is_due (&scout->coarse, frame, thumbnail, coarse_looks * step_frames)))
    return TRUE;

  float side = fc_box_size (fc_image_bounds (image)), scale = fine_scale (scout, side, occasion);
  float coarse_scale = MIN (COARSE_SIDE_PX / side, scale);
  g_autoptr (GArray) faces = fc_array_new (FcDetection);

  scout->coarse = (FcLastScan){ frame, *thumbnail };
  if (fine) {
    if (!fc_detector_scan (scout->detector, image, scale, is_photo, faces, error))
      return FALSE;
    scout->fine = scout->coarse;
    scout->needs_fine = smallest_clear_face (faces) * coarse_scale <
        COARSE_MARGIN * fc_detector_min_face_px (scout->detector);
  }
  gboolean may_hide_close_up = coarse_scale < scale &&
      (scale * side > 1.6F * MIN_FINE_SIDE_PX ||
          ((is_new || fixed) && isinf (smallest_clear_face (faces))));
  if ((!fine || may_hide_close_up) &&
      !fc_detector_scan (scout->detector, image, coarse_scale, is_photo, faces, error))
    return FALSE;
  fc_detections_suppress (faces);
  *found = g_steal_pointer (&faces);
  return TRUE;
}
