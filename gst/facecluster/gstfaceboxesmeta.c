#include "gstfacemeta-private.h"

#include <gst/video/video.h>

GType
gst_face_boxes_meta_api_get_type (void)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstFaceBoxesMetaAPI", tags));
  return type;
}

static gboolean
boxes_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  *(GstFaceBoxesMeta *) meta = (GstFaceBoxesMeta){ .meta = *meta };
  return TRUE;
}

static void
boxes_free (GstMeta *meta, GstBuffer *buffer)
{
  g_free (((GstFaceBoxesMeta *) meta)->boxes);
}

static void
scale_boxes (GstFaceBoxesMeta *meta, guint width, guint height)
{
  float across = (float) width / (float) meta->width, down = (float) height / (float) meta->height;

  for (guint i = 0; i < meta->n_boxes; i++) {
    GstFaceBox *box = &meta->boxes[i];
    *box = (GstFaceBox){ box->track, box->x * across, box->y * down, box->width * across,
      box->height * down, box->score, box->disparity * across };
  }
  meta->width = width;
  meta->height = height;
}

static gboolean
boxes_transform (GstBuffer *target, GstMeta *source, GstBuffer *buffer, GQuark type, gpointer data)
{
  const GstFaceBoxesMeta *from = (GstFaceBoxesMeta *) source;
  gboolean is_scale = GST_VIDEO_META_TRANSFORM_IS_SCALE (type);

  if (!is_scale && !GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  GstFaceBoxesMeta *to = (GstFaceBoxesMeta *) gst_buffer_add_meta (target, source->info, NULL);
  *to = (GstFaceBoxesMeta){ to->meta, from->width, from->height, from->n_boxes,
    g_memdup2 (from->boxes, from->n_boxes * sizeof *from->boxes) };
  if (is_scale)
    scale_boxes (to, ((GstVideoMetaTransform *) data)->out_info->width,
        ((GstVideoMetaTransform *) data)->out_info->height);
  return TRUE;
}

static const GstMetaInfo *
boxes_info (void)
{
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
        gst_meta_register (GST_FACE_BOXES_META_API_TYPE, "GstFaceBoxesMeta",
            sizeof (GstFaceBoxesMeta), boxes_init, boxes_free, boxes_transform));
  return info;
}

/**
 * gst_buffer_get_face_boxes_meta:
 * @buffer: a frame
 *
 * Returns: (transfer none) (nullable): its boxes, or %NULL if nobody looked for faces in it
 */
GstFaceBoxesMeta *
gst_buffer_get_face_boxes_meta (GstBuffer *buffer)
{
  return (GstFaceBoxesMeta *) gst_buffer_get_meta (buffer, GST_FACE_BOXES_META_API_TYPE);
}

/**
 * gst_face_boxes_meta_get_box:
 * @meta: a #GstFaceBoxesMeta
 * @index: below its n_boxes
 *
 * Returns: (transfer none): the box, which lasts as long as the buffer
 */
const GstFaceBox *
gst_face_boxes_meta_get_box (const GstFaceBoxesMeta *meta, guint index)
{
  g_return_val_if_fail (meta && index < meta->n_boxes, NULL);
  return &meta->boxes[index];
}

void
gst_face_private_set_boxes (GstBuffer *buffer, const FcRecord *record, guint width, guint height)
{
  GstFaceBoxesMeta *meta = gst_buffer_get_face_boxes_meta (buffer);

  if (!meta)
    meta = (GstFaceBoxesMeta *) gst_buffer_add_meta (buffer, boxes_info (), NULL);
  *meta = (GstFaceBoxesMeta){ meta->meta, record->width, record->height, 0,
    g_renew (GstFaceBox, meta->boxes, record->sightings->len) };
  for (guint i = 0; i < record->sightings->len; i++) {
    const FcSighting *sighting = fc_record_sighting (record, i);
    FcBox box = sighting->face.boxes[FC_VIEW_LEFT];
    if (fc_face_in_view (&sighting->face, FC_VIEW_LEFT))
      meta->boxes[meta->n_boxes++] =
          (GstFaceBox){ sighting->track, box.x, box.y, box.width, box.height, sighting->score,
            fc_face_is_paired (&sighting->face) ? sighting->face.disparity_px : NAN };
  }
  scale_boxes (meta, width, height);
}
