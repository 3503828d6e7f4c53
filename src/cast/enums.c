#include "cast/enums.h"

#include "cluster/problem.h"
#include "track/linker.h"
#include "track/packing.h"
#include "vision/detector.h"

/* clang-format off */
FC_DEFINE_ENUM (fc_detector_kind_get_type, "GstFaceDetector",
    { FC_DETECTOR_YUNET, "YuNet, a small network that also finds profiles", "yunet" },
    { FC_DETECTOR_HAAR, "A Haar cascade: no network, frontal faces only", "haar" })

FC_DEFINE_ENUM (fc_layout_get_type, "GstFaceStereoLayout",
    { FC_LAYOUT_AUTO, "From the caps, else from the picture", "auto" },
    { FC_LAYOUT_MONO, "One view", "mono" },
    { FC_LAYOUT_SIDE_BY_SIDE, "Left beside right, each at full width", "side-by-side" },
    { FC_LAYOUT_TOP_BOTTOM, "Left above right, each at full height", "top-bottom" },
    { FC_LAYOUT_SIDE_BY_SIDE_HALF, "Left beside right, each squeezed", "side-by-side-half" },
    { FC_LAYOUT_TOP_BOTTOM_HALF, "Left above right, each squeezed", "top-bottom-half" })

FC_DEFINE_ENUM (fc_view_get_type, "GstFaceView",
    { FC_VIEW_LEFT, "The left eye's", "left" },
    { FC_VIEW_RIGHT, "The right eye's", "right" })

FC_DEFINE_ENUM (fc_link_choice_get_type, "GstFaceLinks",
    { FC_LINKS_ALL, "Must-links and cannot-links", "all" },
    { FC_LINKS_MUST, "Only must-links: a track is one person", "must" },
    { FC_LINKS_CANNOT, "Only cannot-links: faces seen together are different people", "cannot" },
    { FC_LINKS_NONE, "No links", "none" })

FC_DEFINE_ENUM (fc_method_get_type, "GstFaceClusterMethod",
    { FC_METHOD_AUTO, "Bottom-up merging: the most accurate", "auto" },
    { FC_METHOD_CSVFC, "Constrained sparse representation (CS-VFC)", "csvfc" },
    { FC_METHOD_DOUBLE_SPECTRAL, "Double spectral clustering", "double-spectral" },
    { FC_METHOD_NCUT, "Recursive normalised cuts", "ncut" },
    { FC_METHOD_SPECTRAL, "Spectral clustering with k-means", "spectral" })

FC_DEFINE_ENUM (fc_features_get_type, "GstFaceFeatures",
    { FC_FEATURES_EMBEDDING, "A face recognition network's vectors: by far the most accurate", "embedding" },
    { FC_FEATURES_GRAY, "40x50 grey pixels", "gray" },
    { FC_FEATURES_HSV_MI, "Mutual information of hue and saturation", "hsv-mi" })
/* clang-format on */

/* The class of a static type lasts for ever, so its reference is not given back. */
const char *
fc_enum_nick (GType type, int value)
{
  const GEnumValue *found = g_enum_get_value (g_type_class_ref (type), value);
  return found ? found->value_nick : "unknown";
}

int
fc_enum_value (GType type, const char *nick, int fallback)
{
  const GEnumValue *found = nick ? g_enum_get_value_by_nick (g_type_class_ref (type), nick) : NULL;
  return found ? found->value : fallback;
}
