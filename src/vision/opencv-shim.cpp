#include "vision/opencv-shim.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <memory>

struct FcCascade {
  cv::CascadeClassifier classifier;
};

static cv::Mat
wrap (const guint8 *pixels, int width, int height)
{
  return { height, width, CV_8UC3, const_cast<guint8 *> (pixels) };
}

FcCascade *
fc_cascade_new (const char *path)
try {
  auto cascade = std::make_unique<FcCascade> ();
  return cascade->classifier.load (path) ? cascade.release () : nullptr;
} catch (const std::exception &) {
  return nullptr;
}

void
fc_cascade_free (FcCascade *cascade)
{
  delete cascade;
}

gboolean
fc_cascade_detect (FcCascade *cascade, const guint8 *pixels, int width, int height, int min_side,
    FcCascadeHitFunc hit, gpointer context)
try {
  const double size_step = 1.12;
  const int min_votes = 1;
  std::vector<cv::Rect> faces;
  std::vector<int> votes;

  cascade->classifier.detectMultiScale (
      wrap (pixels, width, height), faces, votes, size_step, min_votes, 0, { min_side, min_side });
  for (size_t i = 0; i < faces.size (); i++)
    hit (faces[i].x, faces[i].y, faces[i].width, votes[i], context);
  return TRUE;
} catch (const std::exception &) {
  return FALSE;
}

void
fc_warp_affine (const guint8 *in, int in_side, guint8 *out, int out_side, const double to_source[6])
try {
  cv::Mat target = wrap (out, out_side, out_side);
  cv::warpAffine (wrap (in, in_side, in_side), target, cv::Matx23d (to_source), target.size (),
      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
} catch (const std::exception &exception) {
  g_error ("Warping failed: %s", exception.what ()); /* only for want of memory */
}
