/* Decides when a whole frame is scanned for new faces, and how finely. Scans are most of the
 * detector's cost, so they are made at cuts, and otherwise only as the picture changes. */
#pragma once

#include "track/cuts.h"
#include "vision/detector.h"

typedef struct {
  gint64 frame;
  FcThumbnail thumbnail;
} FcLastScan;

typedef struct {
  FcDetector *detector;
  float min_face_px;     /* upright; 0 follows the frame's size */
  guint interval_frames; /* a fine scan this often, and no others; 0 adapts */
  FcLastScan coarse, fine;
  gboolean needs_fine; /* the shot has faces that a coarse scan misses */
} FcScout;

typedef enum {
  FC_OCCASION_WITHIN_SHOT,
  FC_OCCASION_END_OF_SHOT,
  FC_OCCASION_NEW_SHOT,
  FC_OCCASION_PHOTO,
} FcOccasion;

/* If a scan of @frame is due, makes it and sets @found to its FcDetections, best first; else
 * leaves @found alone. Looks are @step_frames apart. */
gboolean fc_scout_scan (FcScout *scout, gint64 frame, const FcImage *image,
    const FcThumbnail *thumbnail, FcOccasion occasion, gint64 step_frames, GArray **found,
    GError **error);

/* Looks from one coarse scan to the next. */
#define FC_LOOKS_PER_SCAN 2
