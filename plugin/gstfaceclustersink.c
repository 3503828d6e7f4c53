/**
 * SECTION:element-faceclustersink
 *
 * Stores each face track as it ends, groups the tracks into people at EOS, and writes the cast:
 * cast.json, faces.csv, index.html and more. With a live source it also says who each track is as
 * it ends, and rewrites the reports every minute.
 *
 * |[
 * gst-launch-1.0 filesrc location=film.mp4 ! decodebin ! facedetect-track ! faceconstraints !
 * faceclustersink location=film.cast
 * ]|
 */
#include "base/bounds.h"
#include "cast/enums.h"
#include "clocks.h"
#include "extent.h"
#include "ingest/recorder.h"
#include "messages.h"
#include "properties.h"
#include "vision/detector.h"
#include "vision/network.h"

#include <gst/base/gstbasesink.h>
#include <gst/video/video.h>

#define LIVE_SNAPSHOT_SECONDS 60
#define MAX_SECONDS 1e8

G_DECLARE_FINAL_TYPE (
    GstFaceClusterSink, gst_face_cluster_sink, GST, FACE_CLUSTER_SINK, GstBaseSink)

/* What has been seen of the current run. */
typedef struct {
  gboolean has_begun, has_failed, has_told_of_loss;
  gboolean is_live;
  gboolean is_after_flush; /* which drops frames, and is no fault of the pipeline's */
  gint64 last_frame;
  guint64 n_tracks; /* that upstream has handed on, with any that were lost */
  GstFaceExtent extent;
  FcClockMark mark;
} Run;

struct _GstFaceClusterSink {
  GstBaseSink parent;

  char *location, *source_name, *source_settings;
  FcSettings settings;
  double snapshot_seconds, retention_seconds;
  gboolean cluster;

  /* The streaming thread's. */
  FcRecorder *recorder; /* NULL after EOS, until a seek brings more frames */
  GstVideoInfo info;
  Run run;
};

G_DEFINE_TYPE (GstFaceClusterSink, gst_face_cluster_sink, GST_TYPE_BASE_SINK)
GST_ELEMENT_REGISTER_DEFINE (
    faceclustersink, "faceclustersink", GST_RANK_NONE, gst_face_cluster_sink_get_type ())

/* NULL if nothing is to be written. */
static const char *
location_of (const GstFaceClusterSink *self)
{
  return self->location && *self->location ? self->location : NULL;
}

static gboolean
open_recorder (GstFaceClusterSink *self, GError **error)
{
  self->run = (Run){ .last_frame = -1, .mark.frame = -1 };
  self->recorder = fc_recorder_new (location_of (self), &self->settings, error);
  return self->recorder != NULL;
}

static gboolean
start (GstBaseSink *sink)
{
  g_autoptr (GError) error = NULL;
  return open_recorder (GST_FACE_CLUSTER_SINK (sink), &error) ||
      gst_face_post_error (sink, error) == GST_FLOW_OK;
}

static gboolean
begin_run (GstFaceClusterSink *self, const FcRecord *first, GError **error)
{
  GstPad *pad = GST_BASE_SINK_PAD (self);
  g_autoptr (GstQuery) query =
      gst_query_new_custom (GST_QUERY_CUSTOM, gst_structure_new_empty (GST_FACE_SETTINGS_QUERY));
  g_autofree char *uri = gst_face_upstream_uri (pad);
  int detector = FC_DEFAULT_DETECTOR, links = FC_LINKS_NONE;

  gst_pad_peer_query (pad, query);
  const GstStructure *upstream = gst_query_get_structure (query);
  gst_structure_get_enum (upstream, "detector", FC_TYPE_DETECTOR, &detector);
  gst_structure_get_enum (upstream, "links", FC_TYPE_LINKS, &links);

  gboolean is_live = self->run.is_live = gst_face_upstream_is_live (pad);
  gboolean needs_snapshots = is_live || self->retention_seconds > 0;
  double snapshot_seconds = self->snapshot_seconds >= 0 ? self->snapshot_seconds
      : needs_snapshots                                 ? LIVE_SNAPSHOT_SECONDS
                                                        : 0;
  /* Old tracks are erased at snapshots, so those must come often enough. */
  if (self->retention_seconds > 0)
    snapshot_seconds = MIN (
        snapshot_seconds > 0 ? snapshot_seconds : LIVE_SNAPSHOT_SECONDS, self->retention_seconds);
  g_auto (FcOrigin) origin = fc_origin_new (uri, self->source_name, is_live);
  FcRunParams params = {
    .origin = &origin,
    .facts = { is_live, self->source_settings, fc_enum_nick (FC_TYPE_DETECTOR, detector), links,
        self->info.fps_n, self->info.fps_d },
    .corrections_path = gst_structure_get_string (upstream, "corrections"),
    .snapshot_interval = (FcTime) (snapshot_seconds * FC_SECOND),
    .retention = (FcTime) (self->retention_seconds * FC_SECOND),
    .placed = is_live || snapshot_seconds > 0 ? gst_face_post_appearance : NULL,
    .snapshot_done = gst_face_post_snapshot,
    .context = self,
  };

  self->run.n_tracks = first->n_ended - first->ended->len;
  return self->run.has_begun = fc_recorder_begin (self->recorder, &params, error);
}

/* When a live frame was taken: it has been on its way for as long as the clock is ahead of it. */
static gint64
arrival_time (GstFaceClusterSink *self, GstBuffer *buffer)
{
  if (!self->run.is_live)
    return FC_NO_CLOCK;
  GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (self));
  GstClockTime then = gst_face_running_time (&GST_BASE_SINK (self)->segment, buffer);
  return g_get_real_time () -
      (GST_CLOCK_TIME_IS_VALID (now) && GST_CLOCK_TIME_IS_VALID (then)
              ? GST_CLOCK_DIFF (then, now) / 1000
              : 0);
}

/* The record's tracks, in the pixels of @buffer if it has been scaled since. */
static GPtrArray *
scaled_tracks (GstBuffer *buffer, const FcRecord *record)
{
  const GstFaceBoxesMeta *boxes = gst_buffer_get_face_boxes_meta (buffer);
  if (!boxes || ((int) boxes->width == record->width && (int) boxes->height == record->height))
    return g_ptr_array_ref (record->ended);

  GPtrArray *tracks = fc_track_array_new ();
  for (guint i = 0; i < record->ended->len; i++)
    g_ptr_array_add (
        tracks, fc_track_scale (record->ended->pdata[i], (int) boxes->width, (int) boxes->height));
  return tracks;
}

static gboolean
record_frame (GstFaceClusterSink *self, GstBuffer *buffer, const FcRecord *record, GError **error)
{
  Run *run = &self->run;

  if ((!self->recorder && !open_recorder (self, error)) ||
      (!run->has_begun && !begin_run (self, record, error)))
    return FALSE;
  if (record->frame == run->last_frame) /* videorate or imagefreeze has repeated it */
    return TRUE;
  run->n_tracks += record->ended->len;
  if (run->n_tracks < record->n_ended && !run->has_told_of_loss && !run->is_after_flush) {
    run->has_told_of_loss = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("Frames were dropped after facedetect-track, and tracks with them. Put videorate or a "
         "leaky queue before it"),
        (NULL));
  }
  run->n_tracks = record->n_ended;
  run->is_after_flush = FALSE;
  run->last_frame = record->frame;
  gst_face_extent_add_frame (&run->extent, record);

  g_autoptr (GPtrArray) tracks = scaled_tracks (buffer, record);
  gboolean has_mark =
      gst_face_update_clock_mark (&run->mark, buffer, record, arrival_time (self, buffer));
  return fc_recorder_add_frame (self->recorder, record->frame, record->time, record->duration,
      has_mark ? &run->mark : NULL, tracks, error);
}

static GstFlowReturn
render (GstBaseSink *sink, GstBuffer *buffer)
{
  GstFaceClusterSink *self = GST_FACE_CLUSTER_SINK (sink);
  const FcRecord *record = self->run.has_failed ? NULL : gst_face_require_record (self, buffer);
  g_autoptr (GError) error = NULL;

  if (record && record_frame (self, buffer, record, &error))
    return GST_FLOW_OK;
  self->run.has_failed = TRUE;
  return error ? gst_face_post_error (self, error) : GST_FLOW_ERROR;
}

/* Whether all of the source has been seen, at EOS. Says so if it broke off. */
static gboolean
check_whole (GstFaceClusterSink *self)
{
  const Run *run = &self->run;
  gint64 length;

  if (run->is_live || run->last_frame == 0 ||
      !gst_pad_peer_query_duration (GST_BASE_SINK_PAD (self), GST_FORMAT_TIME, &length) ||
      length <= 0)
    return !run->extent.was_broken;
  const GstSegment *segment = &GST_BASE_SINK (self)->segment;
  if (gst_face_extent_broke_off (&run->extent, segment, length))
    GST_ELEMENT_WARNING (self, STREAM, DECODE,
        ("The video ends at %.1f s of %.1f s: it is truncated, was stopped, or has sound that goes "
         "on. The cast is of the part that played",
            fc_seconds (run->extent.end_time), fc_seconds (length)),
        (NULL));
  return gst_face_extent_is_whole (&run->extent, segment, length);
}

static gboolean
finish_run (GstFaceClusterSink *self, FcRunState state)
{
  g_autoptr (FcRecorder) recorder = g_steal_pointer (&self->recorder);
  g_autoptr (GError) error = NULL;
  g_autoptr (FcCast) cast = NULL;
  gboolean is_kept = TRUE;

  if (fc_recorder_finish (recorder, state, &is_kept, &error) && self->cluster)
    cast = fc_recorder_publish (recorder, &error);
  /* Now, so that whoever hears of the result can write the cast. */
  g_clear_pointer (&recorder, fc_recorder_free);
  if (!is_kept)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("The cast has more of this source than this run saw, and keeps that"), (NULL));
  if (cast)
    gst_face_post_result (cast, location_of (self), self);
  return !error || gst_face_post_error (self, error) == GST_FLOW_OK;
}

static gboolean
finish_at_eos (GstFaceClusterSink *self)
{
  if (self->run.has_failed || !self->recorder)
    return !self->run.has_failed;
  if (self->run.has_begun)
    return finish_run (self, check_whole (self) ? FC_RUN_COMPLETE : FC_RUN_PARTIAL);
  GST_ELEMENT_ERROR (
      self, STREAM, DECODE, ("The stream ended before any video frame came"), (NULL));
  return FALSE;
}

static gboolean
event (GstBaseSink *sink, GstEvent *event)
{
  GstFaceClusterSink *self = GST_FACE_CLUSTER_SINK (sink);

  gst_face_extent_add_event (&self->run.extent, event, &sink->segment);
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP && self->run.has_begun)
    self->run.is_after_flush = TRUE;
  /* First, so that the result exists when the application sees EOS. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && !finish_at_eos (self)) {
    gst_event_unref (event);
    return FALSE;
  }
  return GST_BASE_SINK_CLASS (gst_face_cluster_sink_parent_class)->event (sink, event);
}

/* Without EOS, as after an error upstream or a plain Ctrl-C, what was seen is still a cast. But
 * no faces in a run that broke off is no finding. */
static gboolean
stop (GstBaseSink *sink)
{
  GstFaceClusterSink *self = GST_FACE_CLUSTER_SINK (sink);

  if (self->recorder && self->run.has_begun && self->run.n_tracks == 0)
    fc_recorder_abandon (self->recorder);
  else if (self->recorder && self->run.has_begun && !self->run.has_failed)
    finish_run (self, FC_RUN_PARTIAL);
  g_clear_pointer (&self->recorder, fc_recorder_free);
  return TRUE;
}

static gboolean
set_caps (GstBaseSink *sink, GstCaps *caps)
{
  return gst_video_info_from_caps (&GST_FACE_CLUSTER_SINK (sink)->info, caps);
}

static void
finalize (GObject *object)
{
  gst_face_clear_properties (object);
  G_OBJECT_CLASS (gst_face_cluster_sink_parent_class)->finalize (object);
}

static void
gst_face_cluster_sink_init (GstFaceClusterSink *self)
{
  self->settings = fc_settings_defaults;
  gst_base_sink_set_sync (GST_BASE_SINK (self), FALSE);
  gst_base_sink_set_last_sample_enabled (GST_BASE_SINK (self), FALSE);
  gst_base_sink_set_drop_out_of_segment (GST_BASE_SINK (self), FALSE);
}

#define FIELD(name) G_STRUCT_OFFSET (GstFaceClusterSink, name)

static void
gst_face_cluster_sink_class_init (GstFaceClusterSinkClass *klass)
{
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO);
  const FcSettings *defaults = &fc_settings_defaults;
  GstBaseSinkClass *sink_class = GST_BASE_SINK_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  sink_class->start = start;
  sink_class->stop = stop;
  sink_class->set_caps = set_caps;
  /* It does not ask for GstVideoMeta. libav's decoders copy their frames either way, and with it
   * they copy into new memory each time, which at 4K takes a third longer. */
  sink_class->event = event;
  sink_class->render = render;
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &sink);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Face clustering sink",
      "Sink/Analyzer/Video", "Groups face tracks into people, and writes who appears when",
      GST_FACE_AUTHOR);

  gst_face_install_property (klass, FIELD (location),
      g_param_spec_string ("location", "Location",
          "Folder of the cast, new or to add to; unset writes nothing and only posts the result",
          NULL, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.cluster.method),
      g_param_spec_enum ("method", "Method", "How tracks are grouped into people", FC_TYPE_METHOD,
          defaults->cluster.method, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.features),
      g_param_spec_enum ("features", "Features", "What tracks are compared by", FC_TYPE_FEATURES,
          defaults->features, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.embedder_model),
      g_param_spec_string ("embedder-model", "Embedder model",
          "Path of the description file of another embedding network; unset takes the standard one",
          NULL, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.device),
      g_param_spec_string ("device", "Device",
          "OpenVINO device that runs the networks, such as CPU, GPU or NPU", FC_DEFAULT_DEVICE,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.cluster.people),
      g_param_spec_uint ("people", "People", "Number of people in the cast; 0 finds it", 0,
          FC_MAX_PEOPLE_ASKED, defaults->cluster.people, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (settings.cluster.gap_limit),
      g_param_spec_float ("gap-limit", "Gap limit",
          "For double-spectral: how far from zero a cut may lie, as a share of the eigenvector's "
          "largest value; 0 cuts at zero",
          0, 1, defaults->cluster.gap_limit, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (snapshot_seconds),
      g_param_spec_double ("snapshot-interval", "Snapshot interval",
          "Seconds of video between rewrites of the reports; 0 writes them at the end only, and -1 "
          "is " G_STRINGIFY (LIVE_SNAPSHOT_SECONDS) " for a live source and 0 for a file",
          -1, MAX_SECONDS, -1, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (retention_seconds),
      g_param_spec_double ("retention", "Retention",
          "Seconds after which the cast's live tracks are erased; 0 keeps them", 0, MAX_SECONDS, 0,
          GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (source_name),
      g_param_spec_string ("source-name", "Source name",
          "The source's name in the reports; unset takes the file's", NULL, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (source_settings),
      g_param_spec_string ("source-settings", "Source settings",
          "Any text, stored with the source, by which an application tells whether reading it "
          "again would differ",
          NULL, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (cluster),
      g_param_spec_boolean ("cluster", "Cluster",
          "Cluster and write the reports at the end; false only stores the tracks, for adding many "
          "sources",
          TRUE, GST_FACE_PARAM_FLAGS));
}
