#include "base/order.h"
#include "base/text.h"
#include "report/formats.h"
#include "store/sweep.h"

static void
append_cell (GString *csv, gint64 value)
{
  fc_text_append_integer (csv, value);
  g_string_append_c (csv, ',');
}

static void
append_row (GString *csv, const FcSource *source, const FcSweptFace *swept, FcView view)
{
  const FcFace *face = swept->face;
  FcBox box = face->boxes[view];

  append_cell (csv, source->id);
  append_cell (csv, face->frame);
  fc_text_append_thousandths (csv, fc_milliseconds (face->time));
  g_string_append_c (csv, ',');
  append_cell (csv, (gint64) box.x);
  append_cell (csv, (gint64) box.y);
  append_cell (csv, (gint64) box.width);
  append_cell (csv, (gint64) box.height);
  append_cell (csv, swept->track->number);
  if (swept->track->person)
    fc_text_append_integer (csv, swept->track->person);
  g_string_append (csv,
      !swept->track->is_stereo   ? ",,"
          : view == FC_VIEW_LEFT ? ",left,"
                                 : ",right,");
  if (fc_face_is_paired (face))
    fc_text_append_thousandths (csv, 100 * llrintf (10 * face->disparity_px));
  g_string_append_c (csv, '\n');
}

void
fc_write_faces_csv (FcOutput *output, const FcCast *cast, FcStore *store)
{
  GString *csv = fc_output_begin (output, "faces.csv");

  g_string_append (csv, "source,frame,time,x,y,w,h,track,person,view,disparity\n");
  for (guint s = 0; s < cast->catalogue->sources->len; s++) {
    const FcSource *source = fc_catalogue_source (cast->catalogue, s);
    g_autoptr (FcSweep) sweep = fc_sweep_new (store, cast->catalogue, source);
    for (const GArray *faces; (faces = fc_sweep_next (sweep)); fc_output_drain (output))
      for (guint i = 0; i < faces->len; i++)
        for (int view = 0; view < FC_N_VIEWS; view++)
          if (fc_face_in_view (fc_array_at (faces, FcSweptFace, i)->face, view))
            append_row (csv, source, fc_array_at (faces, FcSweptFace, i), view);
  }
}
