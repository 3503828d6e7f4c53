/* The frames that the tracker holds back, so that it can look again at the recent past. */
#pragma once

#include "base/clock.h"
#include "track/cuts.h"
#include "track/packing.h"

#define FC_REEL_CAPACITY 64

typedef struct {
  FcImage image;
  FcTime time, duration;
  gboolean after_break; /* it does not follow on from the frame before */
  FcLayout layout;
  FcView view;    /* to look at, if it is packed */
  GArray *marked; /* NULL, or an FcDetection in buffer pixels for each face that someone else
                   * found in it, in which case it is not scanned */
} FcFrame;

typedef struct {
  FcFrame frame; /* its image is of the view that is looked at */
  FcImage whole;
  FcThumbnail thumbnail;
  float change; /* from the frame before */
} FcHeldFrame;

typedef struct {
  gint64 first, end; /* the numbers of the frames held: from first, up to but not with end */
  FcHeldFrame slots[FC_REEL_CAPACITY];
} FcReel;

static inline FcHeldFrame *
fc_reel_at (FcReel *reel, gint64 number)
{
  return &reel->slots[(guint64) number % FC_REEL_CAPACITY];
}

static inline FcImage *
fc_reel_image (FcReel *reel, gint64 number)
{
  return &fc_reel_at (reel, number)->frame.image;
}
