#include "track/packing.h"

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
