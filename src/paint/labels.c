#include "paint/labels.h"

#include "base/order.h"
#include "paint/lettering.h"
#include "vision/resample.h"

#define MAX_CACHED_PICTURES 2048
#define UNKNOWN_COLOUR 0xbbbbbb
/* Sizes follow the frame's shorter side. */
#define TEXT_LINES_PER_FRAME 34
#define MIN_TEXT_PX 10
#define TEXT_OVER_STROKE 7

struct FcLabels {
  FcLettering *lettering; /* NULL until there is text: loading the fonts takes a while */
  GHashTable *pictures;   /* by colour and text; ready for frames like the one below */
  FcBox bounds;
  FcOrientation orientation;
  float pixel_aspect;
};

FcLabels *
fc_labels_new (void)
{
  FcLabels *labels = g_new0 (FcLabels, 1);
  labels->pictures = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return labels;
}

void
fc_labels_free (FcLabels *labels)
{
  g_clear_pointer (&labels->lettering, fc_lettering_free);
  g_hash_table_unref (labels->pictures);
  g_free (labels);
}

guint32
fc_label_colour (guint64 number)
{
  static const guint32 colours[] = { 0xff9db0, 0xffd23f, 0x5cc8ff, 0x6fe08a, 0xff9f45, 0xc9a7ff,
    0x4fe3d0, 0xd4ee55, 0xff8ae6, 0x9db4ff, 0xe8c39e };
  return colours[number % G_N_ELEMENTS (colours)];
}

static int
text_size_px (const FcLabels *labels)
{
  return MAX (
      (int) MIN (labels->bounds.width, labels->bounds.height) / TEXT_LINES_PER_FRAME, MIN_TEXT_PX);
}

/* The @upright picture as it must lie in @image's buffer. */
static FcPicture *
turn_for (const FcImage *image, const FcPicture *upright)
{
  FcImage source = fc_image_of_bgr (upright->pixels, upright->width, upright->height);
  FcBox size = fc_image_to_buffer (image, source.area);
  guint mirrors = image->orientation & (FC_ORIENTATION_MIRROR_X | FC_ORIENTATION_MIRROR_Y);

  /* Each orientation undoes itself, but for the two quarter turns, which undo each other. */
  source.orientation = image->orientation;
  if ((image->orientation & FC_ORIENTATION_TRANSPOSE) &&
      (mirrors == FC_ORIENTATION_MIRROR_X || mirrors == FC_ORIENTATION_MIRROR_Y))
    source.orientation ^= FC_ORIENTATION_MIRROR_X | FC_ORIENTATION_MIRROR_Y;
  return fc_resample (&source, fc_image_bounds (&source), MAX ((int) roundf (size.width), 1),
      MAX ((int) roundf (size.height), 1));
}

/* @text on @colour, or for "" the colour alone. */
static const FcPicture *
picture_of (FcLabels *labels, const FcImage *image, const char *text, guint32 colour)
{
  g_autofree char *key = g_strdup_printf ("%06x%s", colour, text);
  FcPicture *picture = g_hash_table_lookup (labels->pictures, key);

  if (picture)
    return picture;
  if (*text) {
    int size = text_size_px (labels);
    labels->lettering = labels->lettering ? labels->lettering : fc_lettering_new ();
    g_autoptr (FcPicture) upright =
        fc_lettering_set (labels->lettering, text, (FcTextStyle){ size, 20 * size, 0, colour });
    picture = turn_for (image, upright);
  } else {
    picture = fc_picture_of_colour (colour);
  }
  g_hash_table_insert (labels->pictures, g_steal_pointer (&key), picture);
  return picture;
}

static char *
text_of (const FcMark *mark)
{
  if (mark->person)
    return fc_person_label (mark->person);
  return mark->entry ? g_strdup ("?") : g_strdup_printf ("%" G_GUINT64_FORMAT, mark->track);
}

/* Above the upright @face, or below it where there is no room. */
static FcDecal
place_text (const FcImage *image, FcBox face, const FcPicture *picture)
{
  FcBox bounds = fc_image_bounds (image);
  FcBox text =
      fc_image_to_upright (image, (FcBox){ 0, 0, (float) picture->width, (float) picture->height });

  text.x = MAX (MIN (face.x, bounds.width - text.width), 0);
  text.y = face.y >= text.height ? face.y - text.height
                                 : MIN (face.y + face.height, bounds.height - text.height);
  text = fc_image_to_buffer (image, text);
  return (FcDecal){ (int) roundf (text.x), (int) roundf (text.y), picture->width, picture->height,
    picture };
}

static void
draw_mark (
    FcLabels *labels, const FcImage *image, const FcMark *mark, gboolean has_text, GArray *decals)
{
  guint32 colour = mark->person ? fc_label_colour (mark->person->id)
      : mark->entry             ? UNKNOWN_COLOUR
                                : fc_label_colour (mark->track);
  const FcPicture *paint = picture_of (labels, image, "", colour);
  FcDecal box =
      fc_decal_over (fc_box_scale (mark->box, (float) image->width, (float) image->height), paint);
  int stroke = MAX (text_size_px (labels) / TEXT_OVER_STROKE, 2);
  FcDecal sides[] = {
    { box.x, box.y, box.width, stroke, paint },
    { box.x, box.y + box.height - stroke, box.width, stroke, paint },
    { box.x, box.y, stroke, box.height, paint },
    { box.x + box.width - stroke, box.y, stroke, box.height, paint },
  };

  g_array_append_vals (decals, sides, G_N_ELEMENTS (sides));
  if (has_text) {
    g_autofree char *text = text_of (mark);
    FcBox face = { (float) box.x, (float) box.y, (float) box.width, (float) box.height };
    FcDecal label = place_text (
        image, fc_image_to_upright (image, face), picture_of (labels, image, text, colour));
    g_array_append_val (decals, label);
  }
}

void
fc_labels_draw (
    FcLabels *labels, const FcImage *image, const GArray *marks, gboolean has_text, GArray *decals)
{
  FcBox bounds = fc_image_bounds (image);

  if (bounds.width != labels->bounds.width || bounds.height != labels->bounds.height ||
      image->orientation != labels->orientation || image->pixel_aspect != labels->pixel_aspect ||
      g_hash_table_size (labels->pictures) > MAX_CACHED_PICTURES)
    g_hash_table_remove_all (labels->pictures);
  labels->bounds = bounds;
  labels->orientation = image->orientation;
  labels->pixel_aspect = image->pixel_aspect;
  for (guint i = 0; i < marks->len; i++)
    draw_mark (labels, image, fc_array_at (marks, FcMark, i), has_text, decals);
}
