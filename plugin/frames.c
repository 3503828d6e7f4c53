#include "frames.h"

/* The bytes before the first Y, U and V in their planes, where GStreamer's own table is wrong or
 * silent; else NULL. */
static const int *
true_offsets (GstVideoFormat format)
{
  static const int semi_planar[] = { 0, 0, 2 }, yuyv[] = { 0, 2, 6 }, uyva[] = { 2, 0, 4 },
                   vyuy[] = { 1, 2, 0 }, none[] = { 0, 0, 0 };

  switch (format) {
    case GST_VIDEO_FORMAT_P010_10LE:
    case GST_VIDEO_FORMAT_P012_LE:
    case GST_VIDEO_FORMAT_P016_LE:
      return semi_planar;
    case GST_VIDEO_FORMAT_Y210:
    case GST_VIDEO_FORMAT_Y212_LE:
      return yuyv;
    case GST_VIDEO_FORMAT_Y412_LE:
      return uyva;
    case GST_VIDEO_FORMAT_VYUY:
      return vyuy;
    case GST_VIDEO_FORMAT_v210:
      return none;
    default:
      return NULL;
  }
}

static gboolean
is_readable (const GstVideoFormatInfo *format)
{
  const GstVideoFormatFlags exotic =
      GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED | GST_VIDEO_FORMAT_FLAG_PALETTE;
  guint depth = format->depth[0];

  if (true_offsets (format->format))
    return TRUE;
  /* Any other whose chroma is said to lie on its luma is a newer one with the same fault. */
  if (format->n_components > 1 && format->plane[0] == format->plane[1] &&
      format->poffset[0] == format->poffset[1])
    return FALSE;
  /* IYU1's luma is not evenly spaced, and the 10-bit RGB formats share words between components. */
  if ((format->flags & exotic) || format->n_components == 0 ||
      format->format == GST_VIDEO_FORMAT_IYU1)
    return FALSE;
  if (depth == 8)
    return format->bits == 8;
  return depth > 8 && depth + format->shift[0] <= 16 && GST_VIDEO_FORMAT_INFO_IS_LE (format) &&
      (format->n_planes > 1 || format->bits == 16);
}

GstCaps *
gst_face_readable_caps (void)
{
  guint n_formats, n_readable = 0;
  const GstVideoFormat *formats = gst_video_formats_raw (&n_formats);
  g_autofree GstVideoFormat *readable = g_new (GstVideoFormat, n_formats);

  for (guint i = 0; i < n_formats; i++)
    if (is_readable (gst_video_format_get_info (formats[i])))
      readable[n_readable++] = formats[i];
  return gst_video_make_raw_caps (readable, n_readable);
}

static FcPixelFormat
pixel_format (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  GstVideoTransferFunction transfer = info->colorimetry.transfer;
  double red = 0.299, blue = 0.114;

  if (GST_VIDEO_INFO_IS_YUV (info) &&
      !gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &red, &blue))
    gst_video_color_matrix_get_Kr_Kb (
        info->height > 576 ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601, &red,
        &blue);
  return (FcPixelFormat){
    .packing = format->format == GST_VIDEO_FORMAT_v210 ? FC_PACKING_V210
        : format->depth[0] > 8                         ? FC_PACKING_WORDS
                                                       : FC_PACKING_BYTES,
    /* The table also lacks Y210's shift. */
    .bits =
        format->format == GST_VIDEO_FORMAT_Y210 ? 16 : (int) (format->depth[0] + format->shift[0]),
    .colours = GST_VIDEO_INFO_IS_YUV (info) ? FC_COLOURS_YUV
        : GST_VIDEO_INFO_IS_RGB (info)      ? FC_COLOURS_RGB
                                            : FC_COLOURS_GRAY,
    .red_weight = (float) red,
    .blue_weight = (float) blue,
    .full_range = GST_VIDEO_INFO_IS_YUV (info)
        ? info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255
        : info->colorimetry.range != GST_VIDEO_COLOR_RANGE_16_235,
    .transfer = transfer == GST_VIDEO_TRANSFER_SMPTE2084 ? FC_TRANSFER_PQ
        : transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67    ? FC_TRANSFER_HLG
                                                         : FC_TRANSFER_SDR,
  };
}

static const guint8 *
first_sample (const GstVideoFrame *frame, guint component)
{
  const int *offsets = true_offsets (GST_VIDEO_FRAME_FORMAT (frame));
  const guint8 *plane =
      GST_VIDEO_FRAME_PLANE_DATA (frame, GST_VIDEO_FRAME_COMP_PLANE (frame, component));
  return plane +
      (offsets ? offsets[component] : (int) GST_VIDEO_FRAME_COMP_POFFSET (frame, component));
}

FcImage
gst_face_image_of_frame (const GstVideoFrame *frame, FcOrientation orientation)
{
  const GstVideoInfo *info = &frame->info;
  /* Two fields comb wherever a face moves, so only the top one is read. */
  int field_shift = GST_VIDEO_FRAME_IS_INTERLACED (frame) && info->height >= 8;
  FcImage image = {
    .format = pixel_format (info),
    .width = info->width,
    .height = info->height,
    .area = { 0, 0, (float) info->width, (float) info->height },
    .orientation = orientation,
    .pixel_aspect = info->par_n > 0 && info->par_d > 0
        ? CLAMP ((float) info->par_n / (float) info->par_d, 0.125F, 8)
        : 1,
  };

  for (guint c = 0; c < MIN (GST_VIDEO_INFO_N_COMPONENTS (info), 3); c++) {
    gboolean is_v210 = image.format.packing == FC_PACKING_V210;
    image.components[c] = (FcComponent){
      .data = first_sample (frame, c),
      .stride_bytes = GST_VIDEO_FRAME_COMP_STRIDE (frame, c) * (1 << field_shift),
      .step_bytes = is_v210 ? 0 : GST_VIDEO_FRAME_COMP_PSTRIDE (frame, c),
      .x_shift = (int) info->finfo->w_sub[c],
      .y_shift = (int) info->finfo->h_sub[c] + field_shift,
      .rows = (GST_VIDEO_FRAME_COMP_HEIGHT (frame, c) + field_shift) >> field_shift,
    };
  }
  return image;
}

void
gst_face_read_orientation (const GstTagList *tags, FcOrientation *orientation)
{
  static const FcOrientation by_method[] = {
    [GST_VIDEO_ORIENTATION_IDENTITY] = FC_ORIENTATION_UPRIGHT,
    [GST_VIDEO_ORIENTATION_90R] = FC_ORIENTATION_TRANSPOSE | FC_ORIENTATION_MIRROR_X,
    [GST_VIDEO_ORIENTATION_180] = FC_ORIENTATION_MIRROR_X | FC_ORIENTATION_MIRROR_Y,
    [GST_VIDEO_ORIENTATION_90L] = FC_ORIENTATION_TRANSPOSE | FC_ORIENTATION_MIRROR_Y,
    [GST_VIDEO_ORIENTATION_HORIZ] = FC_ORIENTATION_MIRROR_X,
    [GST_VIDEO_ORIENTATION_VERT] = FC_ORIENTATION_MIRROR_Y,
    [GST_VIDEO_ORIENTATION_UL_LR] = FC_ORIENTATION_TRANSPOSE,
    [GST_VIDEO_ORIENTATION_UR_LL] =
        FC_ORIENTATION_TRANSPOSE | FC_ORIENTATION_MIRROR_X | FC_ORIENTATION_MIRROR_Y,
  };
  GstVideoOrientationMethod method;

  if (gst_video_orientation_from_tag ((GstTagList *) tags, &method) &&
      method < G_N_ELEMENTS (by_method))
    *orientation = by_method[method];
}

FcLayout
gst_face_layout_of_caps (const GstVideoInfo *info, const FcImage *image, gboolean *is_right_first)
{
  GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE (info);
  gboolean is_beside = mode == GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE ||
      mode == GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE_QUINCUNX;

  *is_right_first =
      (GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_VIEW_FIRST) != 0;
  /* Decoders say "mono" of any file that says nothing. */
  if (!is_beside && mode != GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM)
    return FC_LAYOUT_AUTO;
  if (GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & GST_VIDEO_MULTIVIEW_FLAGS_HALF_ASPECT)
    return is_beside ? FC_LAYOUT_SIDE_BY_SIDE_HALF : FC_LAYOUT_TOP_BOTTOM_HALF;
  return fc_packing_by_shape (image, is_beside ? FC_LAYOUT_SIDE_BY_SIDE : FC_LAYOUT_TOP_BOTTOM);
}
