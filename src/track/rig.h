/* What has been learnt of a stereo rig from the faces paired so far, and how well two faces suit
 * it. Real pairs are not rectified, and their disparity has either sign. Positions are shares of
 * a view's width and height, so that views of different sizes compare. */
#pragma once

#include "track/record.h"

#define FC_RIG_MEMORY 128
/* Two faces that cost this much are not one. */
#define FC_NO_PAIR 2.0F

typedef struct {
  guint max_disparity_px;       /* 0 is 15 % of the view's width */
  guint max_vertical_offset_px; /* 0 is 8 % of its height */
} FcRigParams;

typedef struct {
  FcRigParams params;
  FcBox views[FC_N_VIEWS];       /* the latest, in their buffers */
  FcPoint shifts[FC_RIG_MEMORY]; /* of recent pairs, left minus right */
  guint n_shifts;
  float vertical_offset, vertical_spread, least_disparity, greatest_disparity;
} FcRig;

/* Left minus right, for a face with both boxes. */
FcPoint fc_rig_shift (const FcRig *rig, const FcFace *face);

float fc_rig_cost (const FcRig *rig, const FcSighting *left, const FcSighting *right);

void fc_rig_learn (FcRig *rig, FcPoint shift);

/* Gives @face its box in the view @missing from the other's, unless it would be out of sight. */
void fc_rig_bridge (const FcRig *rig, FcFace *face, FcView missing, FcPoint shift);

/* Whether a face at @box in @view may be out of the other view's sight. */
gboolean fc_rig_is_at_edge (const FcRig *rig, FcBox box, FcView view);
