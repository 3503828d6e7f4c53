/* Finds faces in a frame, with either detector: by a scan of all of it, or by a glance at the
 * place where one is expected, which costs about a fifteenth. */
#pragma once

#include "config.h"
#include "vision/detection.h"
#include "vision/image.h"

typedef enum {
  FC_DETECTOR_YUNET,
  FC_DETECTOR_HAAR,
} FcDetectorKind;

#define FC_DEFAULT_DETECTOR (FC_HAVE_OPENVINO ? FC_DETECTOR_YUNET : FC_DETECTOR_HAAR)

typedef struct {
  FcDetectorKind kind;
  const char *model; /* NULL for the kind's default */
  const char *device;
  guint threads;
} FcDetectorParams;

/* One thread at a time may use it. */
typedef struct FcDetector FcDetector;

FcDetector *fc_detector_new (const FcDetectorParams *params, GError **error);
void fc_detector_free (FcDetector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcDetector, fc_detector_free)

/* The smallest face that it finds reliably, in pixels of its own input. */
float fc_detector_min_face_px (const FcDetector *detector);

/* Both append to @found an FcDetection for each face, in upright pixels. @scale is the
 * detector's pixels for each upright pixel. A video's first scan at each size compiles a network.
 */
gboolean fc_detector_scan (FcDetector *detector, const FcImage *image, float scale,
    gboolean is_photo, GArray *found, GError **error);
gboolean fc_detector_glance (
    FcDetector *detector, const FcImage *image, FcBox expected, GArray *found, GError **error);
