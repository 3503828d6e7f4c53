#include "track/halves.h"

#include "base/order.h"
#include "vision/resample.h"

/* Halves are compared at this size, by their edges, in strips that may each shift sideways. */
#define GRID 64
#define STRIPS 8
#define MAX_SHIFT_X 7
#define MAX_SHIFT_Y 1
#define MIN_EDGE_ENERGY 3.0 /* mean square, in 8-bit levels: below it a strip is featureless */
#define SAME_SCENE 0.58F    /* real pairs score about 0.7, and other footage under 0.4 */

/* A face is sought in the other view at this size, as far off as a strip is. */
#define FACE_GRID 24
#define MAX_FACES_SOUGHT 9
/* In real pairs it scores about 0.9, and a stranger in its place 0.3 to 0.6. */
#define SAME_FACE 0.7F

typedef struct {
  int width;
  float at[]; /* in reading order */
} Edges;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Edges, g_free)

typedef struct {
  int left, top, right, bottom; /* the last two are just outside */
} Cells;

/* One view as it is stored, so that its upright pixels are the buffer's but for their origin. */
static FcImage
stored_view (FcImage image, FcLayout layout, FcView view)
{
  fc_packing_select (&image, layout, view);
  image.orientation = FC_ORIENTATION_UPRIGHT;
  image.pixel_aspect = 1;
  return image;
}

/* Upright edges only: a horizon or a black bar runs through both halves of any picture. @region is
 * divided into two more columns than @width, since an edge lies between a cell's neighbours. */
static Edges *
find_edges (FcImage view, FcBox region, int width, int height)
{
  g_autoptr (FcPicture) picture = fc_resample (&view, region, width + 2, height);
  Edges *edges = g_malloc (sizeof *edges + sizeof (float) * width * height);

  edges->width = width;
  for (gsize y = 0; y < (gsize) height; y++) {
    for (gsize x = 0; x < (gsize) width; x++) {
      const guint8 *left = picture->pixels + (y * picture->width + x) * 3;
      float step = fc_bgr_to_gray (left + 6) - fc_bgr_to_gray (left);
      /* The root keeps one strong edge, such as a pillar box's, from deciding. */
      edges->at[y * width + x] = copysignf (sqrtf (fabsf (step)), step);
    }
  }
  return edges;
}

/* @cells of @a against those of @b that lie @dx and @dy further on. NaN if both are featureless. */
static float
correlate (const Edges *a, const Edges *b, Cells cells, int dx, int dy)
{
  float ab = 0, aa = 0, bb = 0, count = 0;
  for (int y = cells.top; y < cells.bottom; y++) {
    for (int x = cells.left; x < cells.right; x++, count++) {
      float in_a = a->at[y * a->width + x], in_b = b->at[(y + dy) * b->width + x + dx];
      ab += in_a * in_b;
      aa += in_a * in_a;
      bb += in_b * in_b;
    }
  }
  return MAX (aa, bb) < MIN_EDGE_ENERGY * count ? NAN : ab / sqrtf (aa * bb + 1);
}

static float
correlate_strip (const Edges *a, const Edges *b, int strip, int dx, int dy)
{
  Cells cells = { MAX_SHIFT_X, MAX (strip * GRID / STRIPS, -dy), GRID - MAX_SHIFT_X,
    MIN ((strip + 1) * GRID / STRIPS, GRID - dy) };
  return correlate (a, b, cells, dx, dy);
}

static Edges *
edges_of_view (const FcImage *image, FcLayout layout, FcView view)
{
  FcImage half = stored_view (*image, layout, view);
  return find_edges (half, fc_image_bounds (&half), GRID, GRID);
}

/* How alike the halves are, over the strips that show anything. NaN if too few do, and 0 if the
 * strips match each other as well: stripes and columns are not stereo. */
static float
scene_likeness (const FcImage *image, FcLayout layout)
{
  g_autoptr (Edges) left = edges_of_view (image, layout, FC_VIEW_LEFT);
  g_autoptr (Edges) right = edges_of_view (image, layout, FC_VIEW_RIGHT);
  float total = 0, with_itself = 0;
  int n_strips = 0;

  for (int strip = 0; strip < STRIPS; strip++) {
    if (isnan (correlate_strip (left, right, strip, 0, 0)))
      continue;
    float best = 0;
    for (int dy = -MAX_SHIFT_Y; dy <= MAX_SHIFT_Y; dy++)
      for (int dx = -MAX_SHIFT_X; dx <= MAX_SHIFT_X; dx++)
        best = fmaxf (best, correlate_strip (left, right, strip, dx, dy));
    total += best;
    with_itself += fmaxf (
        correlate_strip (left, left, strip, 0, strip < STRIPS / 2 ? GRID / 3 : -GRID / 3), 0);
    n_strips++;
  }
  return n_strips < STRIPS / 4 ? NAN : with_itself < 0.8F * total ? total / (float) n_strips : 0;
}

FcLayout
fc_halves_guess_layout (const FcImage *image)
{
  if (MIN (image->area.width, image->area.height) < 2 * GRID)
    return FC_LAYOUT_MONO;
  float beside = scene_likeness (image, FC_LAYOUT_SIDE_BY_SIDE);
  float above = scene_likeness (image, FC_LAYOUT_TOP_BOTTOM);
  if (isnan (beside) && isnan (above))
    return FC_LAYOUT_AUTO;
  if (fmaxf (beside, above) < SAME_SCENE)
    return FC_LAYOUT_MONO;
  return fc_packing_by_shape (
      image, beside == fmaxf (beside, above) ? FC_LAYOUT_SIDE_BY_SIDE : FC_LAYOUT_TOP_BOTTOM);
}

/* How like @face the best place for it in the other view is. */
static float
twin_likeness (const FcImage *image, FcLayout layout, FcBox face)
{
  FcImage left = stored_view (*image, layout, FC_VIEW_LEFT);
  FcImage right = stored_view (*image, layout, FC_VIEW_RIGHT);
  gboolean is_left = fc_box_overlap (face, left.area) > fc_box_overlap (face, right.area);
  FcImage own = is_left ? left : right, other = is_left ? right : left;

  face = fc_image_to_upright (&own, face);
  FcPoint cell = { MAX (face.width / (FACE_GRID + 2), 1), MAX (face.height / FACE_GRID, 1) };
  int reach_x = (int) ceilf (own.area.width * MAX_SHIFT_X / GRID / cell.x);
  int reach_y = (int) ceilf (own.area.height * MAX_SHIFT_Y / GRID / cell.y);
  face = fc_box_around (fc_box_centre (face), cell.x * (FACE_GRID + 2), cell.y * FACE_GRID);
  FcBox window = fc_box_around (fc_box_centre (face), face.width + 2 * cell.x * (float) reach_x,
      face.height + 2 * cell.y * (float) reach_y);
  g_autoptr (Edges) sought = find_edges (own, face, FACE_GRID, FACE_GRID);
  g_autoptr (Edges) around =
      find_edges (other, window, FACE_GRID + 2 * reach_x, FACE_GRID + 2 * reach_y);

  float best = 0;
  for (int dy = 0; dy <= 2 * reach_y; dy++)
    for (int dx = 0; dx <= 2 * reach_x; dx++)
      best =
          fmaxf (best, correlate (sought, around, (Cells){ 0, 0, FACE_GRID, FACE_GRID }, dx, dy));
  return best;
}

gboolean
fc_halves_share_faces (const FcImage *image, FcLayout layout, const GArray *faces)
{
  guint n_sought = MIN (faces->len, MAX_FACES_SOUGHT), n_shared = 0;

  for (guint i = 0; i < n_sought; i++)
    n_shared += twin_likeness (image, layout, *fc_array_at (faces, FcBox, i)) >= SAME_FACE;
  return 2 * n_shared > n_sought;
}
