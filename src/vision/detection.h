/* What a detector says of one face. */
#pragma once

#include "base/box.h"

typedef enum {
  FC_LANDMARK_LEFT_EYE, /* left and right as in the picture */
  FC_LANDMARK_RIGHT_EYE,
  FC_LANDMARK_NOSE,
  FC_LANDMARK_LEFT_MOUTH,
  FC_LANDMARK_RIGHT_MOUTH,
  FC_N_LANDMARKS,
} FcLandmark;

typedef struct {
  FcBox box;
  FcPoint landmarks[FC_N_LANDMARKS];
  float score; /* 0 to 1, on YuNet's scale: above 0.7 is a face */
} FcDetection;

/* Sets the landmarks of an upright face that looks into the camera, for a detector that has none.
 */
void fc_detection_guess_landmarks (FcDetection *detection);

/* Sorts @detections by falling score, and removes each that repeats a better one. */
void fc_detections_suppress (GArray *detections);
