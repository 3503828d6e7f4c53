#include "regions.h"

#include "base/order.h"
#include "config.h"
#include "vision/detection.h"

#include <gst/video/video.h>
#if FC_HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define REGION_TYPE "face"

/* DL Streamer's convention. A region's own id counts within its buffer. */
static void
add_region (GstBuffer *buffer, const GstFaceBoxesMeta *meta, guint index)
{
  const GstFaceBox *box = &meta->boxes[index];
  double width = meta->width, height = meta->height;
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta (
      buffer, REGION_TYPE, (guint) box->x, (guint) box->y, (guint) box->width, (guint) box->height);

  region->id = (gint) index;
  gst_video_region_of_interest_meta_add_param (region,
      gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, box->score, "x_min",
          G_TYPE_DOUBLE, box->x / width, "y_min", G_TYPE_DOUBLE, box->y / height, "x_max",
          G_TYPE_DOUBLE, (box->x + box->width) / width, "y_max", G_TYPE_DOUBLE,
          (box->y + box->height) / height, NULL));
  gst_video_region_of_interest_meta_add_param (
      region, gst_structure_new ("object_id", "id", G_TYPE_INT, (gint) box->track, NULL));
}

static void
add_analytics (GstBuffer *buffer, const GstFaceBox *box, GstClockTime first_seen)
{
#if FC_HAVE_ANALYTICS
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd detection;
  GstAnalyticsTrackingMtd tracking;

  if (!relations)
    relations = gst_buffer_add_analytics_relation_meta (buffer);
  if (gst_analytics_relation_meta_add_od_mtd (relations, g_quark_from_static_string (REGION_TYPE),
          (gint) box->x, (gint) box->y, (gint) box->width, (gint) box->height, box->score,
          &detection) &&
      gst_analytics_relation_meta_add_tracking_mtd (relations, box->track, first_seen, &tracking))
    gst_analytics_relation_meta_set_relation (
        relations, GST_ANALYTICS_REL_TYPE_RELATE_TO, detection.id, tracking.id);
#endif
}

void
gst_face_export_regions (GstBuffer *buffer)
{
  const GstFaceBoxesMeta *meta = gst_buffer_get_face_boxes_meta (buffer);
  const FcRecord *record = gst_buffer_get_face_record (buffer);

  for (guint i = 0; i < meta->n_boxes; i++) {
    add_region (buffer, meta, i);
    add_analytics (buffer, &meta->boxes[i], fc_record_sighting (record, i)->first_seen);
  }
}

GArray *
gst_face_import_regions (GstBuffer *buffer, int width, int height)
{
  GArray *faces = fc_array_new (FcDetection);
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered (
                           buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));) {
    const GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *) meta;
    FcBox box = { (float) region->x, (float) region->y, (float) region->w, (float) region->h };
    FcDetection face = {
      .box = fc_box_intersect (box, (FcBox){ 0, 0, (float) width, (float) height }), .score = 1
    };
    if (region->roi_type &&
        g_ascii_strcasecmp (g_quark_to_string (region->roi_type), REGION_TYPE) == 0 &&
        fc_box_area (face.box) >= 4)
      g_array_append_val (faces, face);
  }
  return faces;
}
