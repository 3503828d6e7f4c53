#include "track/packing.h"

#include "vision/resample.h"

/* Halves are compared at this size, by their edges, in strips that may each shift sideways. */
#define GRID 64
#define STRIPS 8
#define MAX_SHIFT_X 7
#define MAX_SHIFT_Y 1
#define MIN_EDGE_ENERGY 3.0 /* mean square, in 8-bit levels: below it a strip is featureless */
#define SAME_SCENE 0.58F    /* real pairs score about 0.7, and other footage under 0.4 */

/* Width over height. A full view narrower or flatter than these is taken to be squeezed. */
#define NARROWEST_VIEW 1.2F
#define FLATTEST_VIEW 2.6F

static gboolean
is_side_by_side (FcLayout layout)
{
  return layout == FC_LAYOUT_SIDE_BY_SIDE || layout == FC_LAYOUT_SIDE_BY_SIDE_HALF;
}

void
fc_packing_select (FcImage *image, FcLayout layout, FcView view)
{
  if (layout == FC_LAYOUT_AUTO || layout == FC_LAYOUT_MONO)
    return;
  float *start = is_side_by_side (layout) ? &image->area.x : &image->area.y;
  float *extent = is_side_by_side (layout) ? &image->area.width : &image->area.height;
  if (*extent < 2)
    return;
  *extent = floorf (*extent / 2);
  *start += view == FC_VIEW_RIGHT ? *extent : 0;

  /* Some files already say in their pixel aspect that the views are squeezed. */
  if (layout == FC_LAYOUT_SIDE_BY_SIDE_HALF && image->pixel_aspect < 1.5F)
    image->pixel_aspect *= 2;
  if (layout == FC_LAYOUT_TOP_BOTTOM_HALF && image->pixel_aspect > 1 / 1.5F)
    image->pixel_aspect /= 2;
}

FcLayout
fc_packing_by_shape (const FcImage *image, FcLayout layout)
{
  float aspect = image->area.width * image->pixel_aspect / image->area.height;
  if (layout == FC_LAYOUT_SIDE_BY_SIDE && aspect / 2 < NARROWEST_VIEW && aspect > NARROWEST_VIEW &&
      fabsf (aspect - 2) > 0.01F)
    return FC_LAYOUT_SIDE_BY_SIDE_HALF;
  if (layout == FC_LAYOUT_TOP_BOTTOM && aspect * 2 > FLATTEST_VIEW)
    return FC_LAYOUT_TOP_BOTTOM_HALF;
  return layout;
}

typedef struct {
  float at[GRID][GRID];
} Edges;

/* Upright edges only: a horizon or a black bar runs through both halves of any picture. */
static void
find_edges (FcImage image, FcLayout layout, FcView view, Edges *edges)
{
  image.orientation = FC_ORIENTATION_UPRIGHT;
  fc_packing_select (&image, layout, view);
  g_autoptr (FcPicture) picture = fc_resample (&image, fc_image_bounds (&image), GRID + 2, GRID);
  for (gsize y = 0; y < GRID; y++) {
    for (gsize x = 0; x < GRID; x++) {
      const guint8 *left = picture->pixels + (y * (GRID + 2) + x) * 3;
      float step = fc_bgr_to_gray (left + 6) - fc_bgr_to_gray (left);
      /* The root keeps one strong edge, such as a pillar box's, from deciding. */
      edges->at[y][x] = copysignf (sqrtf (fabsf (step)), step);
    }
  }
}

static float
correlate_strip (const Edges *a, const Edges *b, int strip, int dx, int dy)
{
  float ab = 0, aa = 0, bb = 0, count = 0;
  for (int y = MAX (strip * GRID / STRIPS, -dy); y < MIN ((strip + 1) * GRID / STRIPS, GRID - dy);
       y++) {
    for (int x = MAX_SHIFT_X; x < GRID - MAX_SHIFT_X; x++, count++) {
      ab += a->at[y][x] * b->at[y + dy][x + dx];
      aa += a->at[y][x] * a->at[y][x];
      bb += b->at[y + dy][x + dx] * b->at[y + dy][x + dx];
    }
  }
  return MAX (aa, bb) < MIN_EDGE_ENERGY * count ? NAN : ab / sqrtf (aa * bb + 1);
}

/* How alike the halves are, over the strips that show anything. NaN if too few do, and 0 if the
 * strips match each other as well: stripes and columns are not stereo. */
static float
halves_likeness (const FcImage *image, FcLayout layout)
{
  Edges left, right;
  float total = 0, with_itself = 0;
  int n_strips = 0;

  find_edges (*image, layout, FC_VIEW_LEFT, &left);
  find_edges (*image, layout, FC_VIEW_RIGHT, &right);
  for (int strip = 0; strip < STRIPS; strip++) {
    if (isnan (correlate_strip (&left, &right, strip, 0, 0)))
      continue;
    float best = 0;
    for (int dy = -MAX_SHIFT_Y; dy <= MAX_SHIFT_Y; dy++)
      for (int dx = -MAX_SHIFT_X; dx <= MAX_SHIFT_X; dx++)
        best = fmaxf (best, correlate_strip (&left, &right, strip, dx, dy));
    total += best;
    with_itself += fmaxf (
        correlate_strip (&left, &left, strip, 0, strip < STRIPS / 2 ? GRID / 3 : -GRID / 3), 0);
    n_strips++;
  }
  return n_strips < STRIPS / 4 ? NAN : with_itself < 0.8F * total ? total / (float) n_strips : 0;
}

FcLayout
fc_packing_guess (const FcImage *image)
{
  if (MIN (image->area.width, image->area.height) < 2 * GRID)
    return FC_LAYOUT_MONO;
  float beside = halves_likeness (image, FC_LAYOUT_SIDE_BY_SIDE);
  float above = halves_likeness (image, FC_LAYOUT_TOP_BOTTOM);
  if (isnan (beside) && isnan (above))
    return FC_LAYOUT_AUTO;
  if (fmaxf (beside, above) < SAME_SCENE)
    return FC_LAYOUT_MONO;
  return fc_packing_by_shape (
      image, beside == fmaxf (beside, above) ? FC_LAYOUT_SIDE_BY_SIDE : FC_LAYOUT_TOP_BOTTOM);
}
