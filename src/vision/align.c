#include "vision/align.h"

#include "vision/opencv-shim.h"
#include "vision/resample.h"

#include <complex.h>

#define IN_SAMPLE(x, y) \
  { \
    16 + 128 * (x), 16 + 128 * (y) \
  }

/* A portrait's height, in face heights. */
#define PORTRAIT_FACES 1.9F

/* Landmarks that have collapsed, as in a profile, would blow the nose up to fill the sample.
 * Its side is held to this range, in face sizes. */
#define MIN_SAMPLE_FACES 0.7
#define MAX_SAMPLE_FACES 2.5

const FcTemplate fc_sample_template = {
  FC_SAMPLE_SIDE_PX,
  { IN_SAMPLE (0.3156F, 0.4616F), IN_SAMPLE (0.6826F, 0.4616F), IN_SAMPLE (0.5003F, 0.6405F),
      IN_SAMPLE (0.3495F, 0.8247F), IN_SAMPLE (0.6534F, 0.8247F) },
};

/* With points as complex numbers, a similarity transform is to + turn * (z - from). */
typedef struct {
  double complex from, to, turn;
} Similarity;

static double complex
as_complex (FcPoint point)
{
  return point.x + point.y * I;
}

/* Least squares, measured in the template, where the model cares. Maps @target onto @landmarks. */
static Similarity
fit (const FcTemplate *target, const FcPoint *landmarks)
{
  Similarity map = { 0 };
  double complex covariance = 0;
  double variance = 0;

  for (int i = 0; i < FC_N_LANDMARKS; i++) {
    map.from += as_complex (target->landmarks[i]) / FC_N_LANDMARKS;
    map.to += as_complex (landmarks[i]) / FC_N_LANDMARKS;
  }
  for (int i = 0; i < FC_N_LANDMARKS; i++) {
    double complex seen = as_complex (landmarks[i]) - map.to;
    covariance += (as_complex (target->landmarks[i]) - map.from) * conj (seen);
    variance += creal (seen * conj (seen));
  }
  map.turn = cabs (covariance) > 0 ? variance / covariance : 1;
  return map;
}

/* Output pixel z comes from @in at corner + turn * z. */
static FcPicture *
warp (const FcPicture *in, double complex corner, double complex turn, int side)
{
  FcPicture *out = fc_picture_new (side, side);
  const double to_source[] = { creal (turn), -cimag (turn), creal (corner), cimag (turn),
    creal (turn), cimag (corner) };
  fc_warp_affine (in->pixels, in->width, out->pixels, side, to_source);
  return out;
}

FcPicture *
fc_align_sample (const FcImage *image, const FcDetection *face)
{
  Similarity map = fit (&fc_sample_template, face->landmarks);
  double per_face = fc_box_size (face->box) / FC_SAMPLE_SIDE_PX;
  double step = CLAMP (cabs (map.turn), MIN_SAMPLE_FACES * per_face, MAX_SAMPLE_FACES * per_face);
  double complex rotation = map.turn / cabs (map.turn), middle = FC_SAMPLE_SIDE_PX / 2.0 * (1 + I);
  double complex centre = map.to + step * rotation * (middle - map.from);

  /* Scale first, by area, then turn: a warp alone would alias a close-up. A small face is
   * enlarged by the warp itself, so that it is interpolated only once. */
  double patch_step = MAX (step, 1);
  double extent = FC_SAMPLE_SIDE_PX * step * (fabs (creal (rotation)) + fabs (cimag (rotation)));
  int side = (int) ceil (extent / patch_step) + 4;
  float span = (float) (side * patch_step);
  FcBox region = { floorf ((float) creal (centre) - span / 2),
    floorf ((float) cimag (centre) - span / 2), span, span };
  g_autoptr (FcPicture) patch = fc_resample (image, region, side, side);

  double complex turn = rotation * step / patch_step;
  double complex in_patch = (centre - region.x - region.y * I) / patch_step;
  return warp (patch, in_patch - turn * middle, turn, FC_SAMPLE_SIDE_PX);
}

FcPicture *
fc_align_to_template (const FcPicture *sample, const FcTemplate *target)
{
  Similarity map = fit (target, fc_sample_template.landmarks);
  double complex corner = map.to - map.turn * map.from;

  if (cabs (map.turn - 1) > 1e-3)
    return warp (sample, corner, map.turn, target->side_px);
  /* A plain crop, as for the default model, is ten times as fast. */
  FcImage image = fc_image_of_bgr (sample->pixels, sample->width, sample->height);
  float side = (float) target->side_px;
  FcBox region = { (float) round (creal (corner)), (float) round (cimag (corner)), side, side };
  return fc_resample (&image, region, target->side_px, target->side_px);
}

FcPicture *
fc_crop_portrait (const FcImage *image, FcBox face)
{
  const float aspect = (float) FC_PORTRAIT_WIDTH_PX / FC_PORTRAIT_HEIGHT_PX;
  FcBox bounds = fc_image_bounds (image);
  float height =
      MIN (PORTRAIT_FACES * fc_box_size (face), MIN (bounds.height, bounds.width / aspect));
  FcBox region = fc_box_around (fc_box_centre (face), height * aspect, height);

  region.x = CLAMP (region.x, 0, bounds.width - region.width);
  region.y = CLAMP (region.y, 0, bounds.height - region.height);
  return fc_resample (image, region, FC_PORTRAIT_WIDTH_PX, FC_PORTRAIT_HEIGHT_PX);
}

static float
ramp (float value, float poor, float good)
{
  return CLAMP ((value - poor) / (good - poor), 0.1F, 1);
}

float
fc_face_quality (const FcImage *image, const FcDetection *face)
{
  FcBox visible = fc_box_intersect (face->box, fc_image_bounds (image));
  float eyes = fc_point_distance (
      face->landmarks[FC_LANDMARK_LEFT_EYE], face->landmarks[FC_LANDMARK_RIGHT_EYE]);

  return ramp (face->score, 0.68F, 0.91F) * ramp (eyes / face->box.height, 0.03F, 0.33F) *
      sqrtf (ramp (face->box.height, 8, 90)) *
      ramp (fc_box_area (visible) / fc_box_area (face->box), 0.5F, 1);
}
