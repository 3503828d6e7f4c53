/**
 * SECTION:element-faceconstraints
 *
 * Drops the tracks that are too short to be faces, and links the rest: a cannot-link between
 * tracks that are on screen together, and a must-link between the pieces of one track.
 *
 * |[
 * gst-launch-1.0 filesrc location=film.mp4 ! decodebin ! facedetect-track ! faceconstraints
 * min-track-length=12 ! faceclustersink location=film.cast
 * ]|
 */
#include "cast/corrections.h"
#include "cast/enums.h"
#include "properties.h"

#include <gst/base/gstbasetransform.h>

G_DECLARE_FINAL_TYPE (
    GstFaceConstraints, gst_face_constraints, GST, FACE_CONSTRAINTS, GstBaseTransform)

struct _GstFaceConstraints {
  GstBaseTransform parent;
  FcLinkerParams params;
  char *corrections;
  FcLinker *linker;
};

G_DEFINE_TYPE (GstFaceConstraints, gst_face_constraints, GST_TYPE_BASE_TRANSFORM)
GST_ELEMENT_REGISTER_DEFINE (
    faceconstraints, "faceconstraints", GST_RANK_NONE, gst_face_constraints_get_type ())

static gboolean
start (GstBaseTransform *transform)
{
  GstFaceConstraints *self = GST_FACE_CONSTRAINTS (transform);
  g_autoptr (GArray) corrections = fc_corrections_new ();
  g_autoptr (GError) error = NULL;

  /* The sink applies them; a mistake in the file is better heard of now. */
  if (self->corrections && !fc_corrections_read (corrections, self->corrections, &error)) {
    gst_face_post_error (self, error);
    return FALSE;
  }
  self->linker = fc_linker_new (&self->params);
  return TRUE;
}

static gboolean
stop (GstBaseTransform *transform)
{
  g_clear_pointer (&GST_FACE_CONSTRAINTS (transform)->linker, fc_linker_free);
  return TRUE;
}

static GstFlowReturn
transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  FcRecord *record = gst_face_require_record (transform, buffer);
  if (!record)
    return GST_FLOW_ERROR;

  g_autoptr (FcRecord) linked =
      fc_linker_process (GST_FACE_CONSTRAINTS (transform)->linker, record);
  gst_face_private_set_record (buffer, linked);
  return GST_FLOW_OK;
}

static gboolean
query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GstFaceConstraints *self = GST_FACE_CONSTRAINTS (transform);
  GstStructure *settings = gst_face_settings_of_query (query);

  /* The frames go on as they are, so what downstream can take is what upstream may send. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_pad_peer_query (GST_BASE_TRANSFORM_SRC_PAD (transform), query);
  if (settings) {
    GST_OBJECT_LOCK (self);
    gst_structure_set (settings, "links", FC_TYPE_LINKS, self->params.links, "corrections",
        G_TYPE_STRING, self->corrections, NULL);
    GST_OBJECT_UNLOCK (self);
  }
  return GST_BASE_TRANSFORM_CLASS (gst_face_constraints_parent_class)
      ->query (transform, direction, query);
}

static void
finalize (GObject *object)
{
  gst_face_clear_properties (object);
  G_OBJECT_CLASS (gst_face_constraints_parent_class)->finalize (object);
}

static void
gst_face_constraints_init (GstFaceConstraints *self)
{
  gst_base_transform_set_gap_aware (GST_BASE_TRANSFORM (self), TRUE);
}

#define FIELD(name) G_STRUCT_OFFSET (GstFaceConstraints, name)

static void
gst_face_constraints_class_init (GstFaceConstraintsClass *klass)
{
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO);
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_FACE_ANY_VIDEO);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->transform_ip = transform_ip;
  transform_class->query = query;
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &sink);
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &src);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Face track constraints",
      "Filter/Analyzer/Video",
      "Drops short face tracks, and adds must-links and cannot-links between the rest",
      GST_FACE_AUTHOR);

  gst_face_install_property (klass, FIELD (params.min_frames),
      g_param_spec_uint ("min-track-length", "Least track length",
          "Frames that a track must last, unless the whole clip is shorter", 1, 100000,
          fc_linker_defaults.min_frames, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (params.links),
      g_param_spec_enum ("links", "Links", "Which links to add", FC_TYPE_LINKS,
          fc_linker_defaults.links, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, FIELD (corrections),
      g_param_spec_string ("corrections", "Corrections",
          "Path of a corrections.csv whose rows are added to the cast's own", NULL,
          GST_FACE_PARAM_FLAGS));
}
