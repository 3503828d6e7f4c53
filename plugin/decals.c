#include "decals.h"

#include "base/order.h"

FcImage
gst_face_canvas_of_frame (const GstVideoFrame *frame, FcOrientation orientation)
{
  GstVideoFrame whole = *frame;
  whole.flags &= ~GST_VIDEO_FRAME_FLAG_INTERLACED;
  return gst_face_image_of_frame (&whole, orientation);
}

gboolean
gst_face_burn_decals (GstBuffer *buffer, GstVideoInfo *info, const GArray *decals)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, info, buffer, GST_MAP_READWRITE))
    return FALSE;
  FcImage canvas = gst_face_canvas_of_frame (&frame, FC_ORIENTATION_UPRIGHT);
  for (guint i = 0; i < decals->len; i++)
    fc_canvas_paint (&canvas, fc_array_at (decals, FcDecal, i));
  gst_video_frame_unmap (&frame);
  return TRUE;
}

static GstVideoOverlayRectangle *
rectangle_of (const FcDecal *decal)
{
  gsize n_pixels = (gsize) decal->width * decal->height;
  guint32 *argb = g_new (guint32, n_pixels);

  for (gsize i = 0; i < n_pixels; i++) {
    const guint8 *bgr = fc_decal_pixel (decal, (int) (i % decal->width), (int) (i / decal->width));
    argb[i] = 0xff000000 | bgr[2] << 16 | bgr[1] << 8 | bgr[0];
  }
  g_autoptr (GstBuffer) pixels = gst_buffer_new_wrapped (argb, n_pixels * sizeof *argb);
  gst_buffer_add_video_meta (pixels, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, decal->width, decal->height);
  return gst_video_overlay_rectangle_new_raw (pixels, decal->x, decal->y, decal->width,
      decal->height, GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA);
}

void
gst_face_attach_decals (GstBuffer *buffer, const GArray *decals)
{
  GstVideoOverlayCompositionMeta *older = gst_buffer_get_video_overlay_composition_meta (buffer);
  g_autoptr (GstVideoOverlayComposition) composition = older
      ? gst_video_overlay_composition_copy (older->overlay)
      : gst_video_overlay_composition_new (NULL);

  for (guint i = 0; i < decals->len; i++) {
    g_autoptr (GstVideoOverlayRectangle) rectangle =
        rectangle_of (fc_array_at (decals, FcDecal, i));
    gst_video_overlay_composition_add_rectangle (composition, rectangle);
  }
  if (older)
    gst_buffer_remove_video_overlay_composition_meta (buffer, older);
  gst_buffer_add_video_overlay_composition_meta (buffer, composition);
}

/* Many sinks take any caps; only one that also asks for the meta draws it. */
static gboolean
try_attaching (GstPad *srcpad, GstCaps *caps)
{
  g_autoptr (GstCaps) featured = gst_caps_copy (caps);

  gst_caps_features_add (
      gst_caps_get_features (featured, 0), GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (srcpad, featured);
  if (gst_caps_is_empty (accepted) || !gst_pad_push_event (srcpad, gst_event_new_caps (featured)))
    return FALSE;
  g_autoptr (GstQuery) query = gst_query_new_allocation (featured, FALSE);
  return gst_pad_peer_query (srcpad, query) &&
      gst_query_find_allocation_meta (query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, NULL);
}

gboolean
gst_face_negotiate_overlay (GstPad *srcpad, GstCaps *caps, gboolean may_attach)
{
  if (may_attach && try_attaching (srcpad, caps))
    return TRUE;
  gst_pad_push_event (srcpad, gst_event_new_caps (caps));
  return FALSE;
}
