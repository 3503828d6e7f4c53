#include "paint/mark.h"

void
fc_marks_add (GArray *marks, FcMark mark, const FcFace *face, FcPoint size, gboolean is_packed)
{
  mark.has_twin = is_packed && fc_face_is_paired (face);
  for (mark.view = 0; mark.view < (is_packed ? FC_N_VIEWS : 1); mark.view++) {
    mark.box = fc_box_scale (face->boxes[mark.view], 1 / size.x, 1 / size.y);
    if (fc_face_in_view (face, mark.view))
      g_array_append_val (marks, mark);
  }
}
