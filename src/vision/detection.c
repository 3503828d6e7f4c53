#include "vision/detection.h"

#include "base/order.h"

#define SAME_FACE_OVERLAP 0.35F
#define SAME_FACE_CONTAINMENT 0.8F

void
fc_detection_guess_landmarks (FcDetection *detection)
{
  static const FcPoint in_box[FC_N_LANDMARKS] = { { 0.27F, 0.40F }, { 0.73F, 0.40F },
    { 0.5F, 0.58F }, { 0.31F, 0.76F }, { 0.69F, 0.76F } };
  FcBox box = detection->box;
  /* Detectors agree on a face's height more than on its width. */
  float width = 0.78F * box.height, left = fc_box_centre (box).x - width / 2;

  for (int i = 0; i < FC_N_LANDMARKS; i++)
    detection->landmarks[i] =
        (FcPoint){ left + in_box[i].x * width, box.y + in_box[i].y * box.height };
}

static gint
compare_scores (gconstpointer first, gconstpointer second)
{
  const FcDetection *a = first, *b = second;
  if (a->score != b->score)
    return FC_COMPARE (b->score, a->score);
  /* Haar's threads report in any order. */
  return a->box.x != b->box.x ? FC_COMPARE (a->box.x, b->box.x) : FC_COMPARE (a->box.y, b->box.y);
}

static gboolean
is_same_face (FcBox a, FcBox b)
{
  float smaller = MIN (fc_box_area (a), fc_box_area (b));
  return fc_box_overlap (a, b) > SAME_FACE_OVERLAP ||
      fc_box_area (fc_box_intersect (a, b)) > SAME_FACE_CONTAINMENT * smaller;
}

void
fc_detections_suppress (GArray *detections)
{
  FcDetection *all = (FcDetection *) (gpointer) detections->data;
  guint n_kept = 0;

  g_array_sort (detections, compare_scores);
  for (guint i = 0; i < detections->len; i++) {
    guint better = 0;
    while (better < n_kept && !is_same_face (all[better].box, all[i].box))
      better++;
    if (better == n_kept)
      all[n_kept++] = all[i];
  }
  g_array_set_size (detections, n_kept);
}
