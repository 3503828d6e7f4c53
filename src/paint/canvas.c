#include "paint/canvas.h"

#include <string.h>

/* A component's code value, as a sum over B, G and R. */
typedef struct {
  float weights[3], offset;
} Mix;

FcDecal
fc_decal_over (FcBox box, const FcPicture *picture)
{
  int x = (int) floorf (box.x), y = (int) floorf (box.y);
  return (FcDecal){ x, y, MAX ((int) ceilf (box.x + box.width) - x, 1),
    MAX ((int) ceilf (box.y + box.height) - y, 1), picture };
}

FcPicture *
fc_picture_of_colour (guint32 colour)
{
  FcPicture *picture = fc_picture_new (1, 1);
  for (int c = 0; c < 3; c++)
    picture->pixels[c] = (guint8) (colour >> (8 * c));
  return picture;
}

static Mix
mix_of (const FcPixelFormat *format, int component)
{
  /* Graphics white in HDR, by ITU-R BT.2408: the top code would dazzle. */
  static const float white[] = {
    [FC_TRANSFER_SDR] = 1, [FC_TRANSFER_PQ] = 0.58F, [FC_TRANSFER_HLG] = 0.75F
  };
  Mix mix = { { format->blue_weight, 1 - format->red_weight - format->blue_weight,
                  format->red_weight },
    format->full_range ? 0 : 16 };
  float gain = format->full_range ? 1 : 219.0F / 255;
  float depth = (float) (1 << (format->bits - 8));

  if (format->colours == FC_COLOURS_RGB) {
    for (int c = 0; c < 3; c++)
      mix.weights[c] = (float) (c == 2 - component);
  } else if (component > 0) {
    int primary = component == 1 ? 0 : 2;
    gain = (format->full_range ? 254.0F : 224.0F) / 255 / (2 * (mix.weights[primary] - 1));
    mix.weights[primary] -= 1;
    mix.offset = 128;
  }
  for (int c = 0; c < 3; c++)
    mix.weights[c] *= gain * white[format->transfer] * depth;
  mix.offset = mix.offset * depth + 0.5F;
  return mix;
}

/* v210 holds U Y V Y samples in a row, three to each 32-bit word. */
static void
write_v210 (guint8 *row, int component, int first, const guint16 *values, int count)
{
  for (int i = 0; i < count; i++) {
    gsize sample = component == 0 ? 2 * (first + i) + 1 : 4 * (first + i) + 2 * (component - 1);
    guint shift = 10 * (sample % 3);
    guint32 word;
    memcpy (&word, row + sample / 3 * 4, sizeof word);
    word = (word & ~(0x3ffU << shift)) | (guint32) values[i] << shift;
    memcpy (row + sample / 3 * 4, &word, sizeof word);
  }
}

static void
write_row (const FcImage *image, int component, int y, int first, const guint16 *values, int count)
{
  const FcComponent *plane = &image->components[component];
  guint8 *row = (guint8 *) plane->data + (gssize) y * plane->stride_bytes;
  gssize step = plane->step_bytes;

  if (image->format.packing == FC_PACKING_V210) {
    write_v210 (row, component, first, values, count);
  } else if (image->format.packing == FC_PACKING_WORDS) {
    for (int i = 0; i < count; i++)
      memcpy (row + (first + i) * step, &values[i], sizeof *values);
  } else if (step == 1) { /* the usual case, apart so that it is vectorised */
    for (int i = 0; i < count; i++)
      row[first + i] = (guint8) values[i];
  } else {
    for (int i = 0; i < count; i++)
      row[(first + i) * step] = (guint8) values[i];
  }
}

/* Every sample that the decal touches is replaced, so none keeps a trace of what was under it. */
static void
paint_component (const FcImage *image, int component, const FcDecal *decal)
{
  const FcComponent *plane = &image->components[component];
  int first = MAX (decal->x, 0) >> plane->x_shift;
  int count = ((MIN (decal->x + decal->width, image->width) - 1) >> plane->x_shift) - first + 1;
  int last_row = (MIN (decal->y + decal->height, image->height) - 1) >> plane->y_shift;
  Mix mix = mix_of (&image->format, component);
  g_autofree guint16 *values = g_new0 (guint16, count);
  g_autofree int *columns = g_new (int, count);
  const guint8 *converted = NULL;

  for (int i = 0; i < count; i++)
    columns[i] =
        (int) (fc_decal_pixel (decal, MAX (((first + i) << plane->x_shift) - decal->x, 0), 0) -
            decal->picture->pixels);
  for (int y = MAX (decal->y, 0) >> plane->y_shift; y <= last_row; y++) {
    const guint8 *source = fc_decal_pixel (decal, 0, MAX ((y << plane->y_shift) - decal->y, 0));
    for (int i = 0; source != converted && i < count; i++) {
      const guint8 *bgr = source + columns[i];
      values[i] = (guint16) (mix.offset + mix.weights[0] * (float) bgr[0] +
          mix.weights[1] * (float) bgr[1] + mix.weights[2] * (float) bgr[2]);
    }
    converted = source;
    write_row (image, component, y, first, values, count);
  }
}

void
fc_canvas_paint (const FcImage *image, const FcDecal *decal)
{
  if (decal->x >= image->width || decal->y >= image->height || decal->x + decal->width <= 0 ||
      decal->y + decal->height <= 0)
    return;
  for (int c = 0; c < (image->format.colours == FC_COLOURS_GRAY ? 1 : 3); c++)
    paint_component (image, c, decal);
}
