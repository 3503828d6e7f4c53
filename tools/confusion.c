#include "confusion.h"

#include "base/assignment.h"
#include "base/order.h"

#include <pango/pangocairo.h>

#define MAX_SHOWN 80
#define CELL_PX 30
#define MARGIN_PX 90

static void
draw_text (cairo_t *canvas, const char *text, int x, int y, int width, double gray)
{
  g_autoptr (PangoLayout) layout = pango_cairo_create_layout (canvas);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans 7.5");

  pango_layout_set_font_description (layout, font);
  pango_layout_set_text (layout, text, -1);
  pango_layout_set_width (layout, width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (layout, PANGO_ALIGN_CENTER);
  cairo_set_source_rgb (canvas, gray, gray, gray);
  cairo_move_to (canvas, x, y + CELL_PX / 4.0);
  pango_cairo_show_layout (canvas, layout);
}

/* Blue for a match and orange for a mistake, as strong as its share of the true person. */
static void
draw_cell (cairo_t *canvas, int x, int y, float count, float share, gboolean is_match)
{
  g_autofree char *text = g_strdup_printf ("%.0f", count);

  cairo_set_source_rgba (canvas, is_match ? 0.12 : 0.91, is_match ? 0.37 : 0.45,
      is_match ? 0.75 : 0.1, count > 0 ? 0.25 + 0.75 * share : 0.04);
  cairo_rectangle (canvas, x, y, CELL_PX - 1, CELL_PX - 1);
  cairo_fill (canvas);
  if (count > 0)
    draw_text (canvas, text, x, y, CELL_PX - 1, share > 0.5F);
}

static void
draw_matrix (cairo_t *canvas, const FcEvaluation *evaluation, guint n_people, guint n_clusters)
{
  const FcMatrix *counts = evaluation->counts;
  g_autofree float *sizes = g_new0 (float, counts->columns);
  g_autofree float *ranks = g_new0 (float, counts->rows + 1);

  for (guint row = 0; row < counts->rows; row++)
    fc_add_scaled (sizes, 1, fc_matrix_row (counts, row), counts->columns);
  g_autofree guint *people = fc_order_descending (sizes, counts->columns);
  for (guint row = 0; row < evaluation->cluster_ids->len; row++)
    for (guint i = 0; i < counts->columns; i++)
      ranks[row] += evaluation->match[row] == (int) people[i] ? (float) (counts->columns - i) : 0;
  g_autofree guint *clusters = fc_order_descending (ranks, evaluation->cluster_ids->len);

  draw_text (canvas, "true \\ found", 0, 0, MARGIN_PX, 0.4);
  for (guint j = 0; j < n_clusters; j++) {
    g_autofree char *id =
        g_strdup_printf ("%u", g_array_index (evaluation->cluster_ids, guint, clusters[j]));
    draw_text (canvas, id, MARGIN_PX + (int) j * CELL_PX, 0, CELL_PX, 0);
  }
  for (guint i = 0; i < n_people; i++) {
    int y = (int) (i + 1) * CELL_PX;
    draw_text (canvas, evaluation->labels->pdata[people[i]], 0, y, MARGIN_PX, 0);
    for (guint j = 0; j < n_clusters; j++) {
      float count = fc_matrix_row (counts, clusters[j])[people[i]];
      draw_cell (canvas, MARGIN_PX + (int) j * CELL_PX, y, count, count / MAX (sizes[people[i]], 1),
          evaluation->match[clusters[j]] == (int) people[i]);
    }
  }
}

static cairo_status_t
append_bytes (void *png, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (png, data, length);
  return CAIRO_STATUS_SUCCESS;
}

gboolean
fc_confusion_write (const FcEvaluation *evaluation, const char *path, GError **error)
{
  guint n_people = MIN (evaluation->labels->len, MAX_SHOWN),
        n_clusters = MIN (evaluation->cluster_ids->len, MAX_SHOWN);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24,
      MARGIN_PX + (int) (n_clusters + 1) * CELL_PX, (int) (n_people + 2) * CELL_PX);
  cairo_t *canvas = cairo_create (surface);
  g_autoptr (GByteArray) png = g_byte_array_new ();

  cairo_set_source_rgb (canvas, 1, 1, 1);
  cairo_paint (canvas);
  draw_matrix (canvas, evaluation, n_people, n_clusters);
  cairo_destroy (canvas);
  cairo_surface_write_to_png_stream (surface, append_bytes, png);
  cairo_surface_destroy (surface);
  return g_file_set_contents_full (
      path, (const char *) png->data, png->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
