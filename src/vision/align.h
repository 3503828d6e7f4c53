/* Samples: faces turned and scaled so that their landmarks lie in fixed places. */
#pragma once

#include "vision/detection.h"
#include "vision/image.h"
#include "vision/picture.h"

/* A sample's middle 128 px are the default embedder's crop; the margin holds ArcFace's wider one.
 */
#define FC_SAMPLE_SIDE_PX 160

#define FC_PORTRAIT_WIDTH_PX 192
#define FC_PORTRAIT_HEIGHT_PX 240

/* Where a model wants the landmarks, in its square input. */
typedef struct {
  int side_px;
  FcPoint landmarks[FC_N_LANDMARKS];
} FcTemplate;

extern const FcTemplate fc_sample_template;

FcPicture *fc_align_sample (const FcImage *image, const FcDetection *face);

/* Cuts a model's input out of a sample. */
FcPicture *fc_align_to_template (const FcPicture *sample, const FcTemplate *target);

/* Head and shoulders, not aligned: for people to look at. */
FcPicture *fc_crop_portrait (const FcImage *image, FcBox face);

/* How well a sample of @face will tell who it is, from 0 to 1: by the detector's score, how far
 * the head is turned, its size, and how much of it is in the view. */
float fc_face_quality (const FcImage *image, const FcDetection *face);
