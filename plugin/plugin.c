#include "config.h"
#include "elements.h"

GST_DEBUG_CATEGORY (gst_facecluster_debug);

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (gst_facecluster_debug, "facecluster", 0, "Face tracking and clustering");
  return GST_ELEMENT_REGISTER (facedetect_track, plugin) &&
      GST_ELEMENT_REGISTER (stereofacematch, plugin) &&
      GST_ELEMENT_REGISTER (faceconstraints, plugin) &&
      GST_ELEMENT_REGISTER (faceclustersink, plugin) &&
      GST_ELEMENT_REGISTER (facetrackoverlay, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, facecluster,
    "Says who appears when in a video, with no names known in advance", plugin_init, FC_VERSION,
    "LGPL", PACKAGE, "Unknown package origin")
