#include "regions.h"

#include "base/order.h"
#include "config.h"
#include "vision/detection.h"

#include <gst/video/video.h>
#if FC_HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define REGION_TYPE "face"
#define OUR_MARK "facecluster" /* an empty param that tells our regions from a detector's */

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
  gst_video_region_of_interest_meta_add_param (region, gst_structure_new_empty (OUR_MARK));
}

static void
add_analytics (GstBuffer *buffer, const GstFaceBox *box, const FcSighting *sighting)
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
      gst_analytics_relation_meta_add_tracking_mtd (
          relations, box->track, sighting->first_seen, &tracking)) {
    gst_analytics_tracking_mtd_update_last_seen (&tracking, sighting->face.time);
    gst_analytics_relation_meta_set_relation (
        relations, GST_ANALYTICS_REL_TYPE_RELATE_TO, detection.id, tracking.id);
  }
#endif
}

/* Analytics entries cannot be removed one by one. Where another element has added some too, ours
 * stay, and their tracks are marked as lost. */
static void
withdraw_analytics (GstBuffer *buffer, guint n_faces)
{
#if FC_HAVE_ANALYTICS
  GstAnalyticsRelationMeta *relations = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd detection;
  GstAnalyticsTrackingMtd tracking;
  gpointer state = NULL;

  if (!relations)
    return;
  if (gst_analytics_relation_get_length (relations) == (gsize) 2 * n_faces) {
    gst_buffer_remove_meta (buffer, (GstMeta *) relations);
    return;
  }
  while (gst_analytics_relation_meta_iterate (
      relations, &state, gst_analytics_od_mtd_get_mtd_type (), &detection))
    if (gst_analytics_od_mtd_get_obj_type (&detection) ==
            g_quark_from_static_string (REGION_TYPE) &&
        gst_analytics_relation_meta_get_direct_related (relations, detection.id,
            GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type (), NULL,
            &tracking))
      gst_analytics_tracking_mtd_set_lost (&tracking);
#endif
}

void
gst_face_export_regions (GstBuffer *buffer)
{
  const GstFaceBoxesMeta *meta = gst_buffer_get_face_boxes_meta (buffer);
  const FcRecord *record = gst_buffer_get_face_record (buffer);

  /* A face that only the right view sees has a sighting but no box. */
  for (guint i = 0, box = 0; i < record->sightings->len && box < meta->n_boxes; i++) {
    const FcSighting *sighting = fc_record_sighting (record, i);
    if (sighting->track == meta->boxes[box].track) {
      add_region (buffer, meta, box);
      add_analytics (buffer, &meta->boxes[box++], sighting);
    }
  }
}

static gboolean
remove_if_ours (GstBuffer *buffer, GstMeta **meta, gpointer count)
{
  if ((*meta)->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
      gst_video_region_of_interest_meta_get_param (
          (GstVideoRegionOfInterestMeta *) *meta, OUR_MARK)) {
    *meta = NULL;
    ++*(guint *) count;
  }
  return TRUE;
}

gboolean
gst_face_withdraw_regions (GstBuffer *buffer)
{
  guint count = 0;

  gst_buffer_foreach_meta (buffer, remove_if_ours, &count);
  if (count > 0)
    withdraw_analytics (buffer, count);
  return count > 0;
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
