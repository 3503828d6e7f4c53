#include "paint/lettering.h"

#include <pango/pangocairo.h>

struct FcLettering {
  PangoLayout *layout;
};

FcLettering *
fc_lettering_new (void)
{
  /* The default font map belongs to the thread that first asks for it. */
  PangoFontMap *fonts = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (fonts);
  FcLettering *lettering = g_new (FcLettering, 1);

  lettering->layout = pango_layout_new (context);
  g_object_unref (context);
  g_object_unref (fonts);
  pango_layout_set_ellipsize (lettering->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (lettering->layout, TRUE);
  pango_layout_set_auto_dir (lettering->layout, FALSE); /* or Arabic is set flush right */
  return lettering;
}

void
fc_lettering_free (FcLettering *lettering)
{
  g_object_unref (lettering->layout);
  g_free (lettering);
}

static void
set_colour (cairo_t *cairo, guint32 colour)
{
  cairo_set_source_rgb (
      cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

FcPicture *
fc_lettering_set (FcLettering *lettering, const char *text, FcTextStyle style)
{
  PangoFontDescription *font = pango_font_description_from_string ("Sans Bold");
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  int padding = style.size_px / 4, width, height;

  pango_font_description_set_absolute_size (font, style.size_px * PANGO_SCALE);
  pango_layout_set_font_description (lettering->layout, font);
  pango_font_description_free (font);
  pango_layout_set_width (
      lettering->layout, MAX (style.max_width_px - 2 * padding, 1) * PANGO_SCALE);
  pango_layout_set_text (lettering->layout, valid, -1);
  pango_layout_get_pixel_size (lettering->layout, &width, &height);
  FcPicture *picture = fc_picture_new (
      CLAMP (width + 2 * padding, 1, style.max_width_px), CLAMP (height, 1, 2 * style.size_px));

  g_autofree guint32 *pixels = g_new0 (guint32, (gsize) picture->width * picture->height);
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      (guint8 *) pixels, CAIRO_FORMAT_RGB24, picture->width, picture->height, picture->width * 4);
  cairo_t *cairo = cairo_create (surface);
  set_colour (cairo, style.paper);
  cairo_paint (cairo);
  set_colour (cairo, style.ink);
  cairo_move_to (cairo, padding, 0);
  pango_cairo_show_layout (cairo, lettering->layout);
  cairo_destroy (cairo);
  cairo_surface_destroy (surface);

  for (gsize i = 0; i < fc_picture_bytes (picture); i++)
    picture->pixels[i] = (guint8) (pixels[i / 3] >> (8 * (i % 3)));
  return picture;
}
