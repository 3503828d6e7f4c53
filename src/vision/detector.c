#include "vision/detector.h"

#include "base/error.h"
#include "base/order.h"
#include "vision/models.h"
#include "vision/opencv-shim.h"
#include "vision/resample.h"
#include "vision/yunet.h"

#define YUNET_MIN_FACE_PX 20
#define HAAR_MIN_FACE_PX 24
#define HAAR_MODEL FC_CASCADE_DIR "/haarcascade_frontalface_alt2.xml"

/* A glance shows the detector a square of this many face sizes, scaled to this side. */
#define GLANCE_FACES 2.0F
#define GLANCE_SIDE_PX 96

/* A larger scan goes in overlapping tiles, so that memory does not grow with the frame. */
#define TILE_SIDE_PX 1280
#define TILE_OVERLAP_PX 128

/* A video is scanned at two sizes, a fine and a coarse one. */
#define N_SCANNERS 2

typedef struct {
  FcNetwork *network;
  int width_px, height_px; /* 0 takes any size */
} Scanner;

struct FcDetector {
  FcCascade *cascade; /* Haar, or else the rest */
  char *path, *device;
  guint threads;
  FcNetwork *glancer;
  Scanner scanners[N_SCANNERS]; /* the last used first */
};

static gboolean
load_haar (FcDetector *detector, const FcDetectorParams *params, GError **error)
{
  const char *path = params->model && *params->model ? params->model : HAAR_MODEL;
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    detector->cascade = fc_cascade_new (path);
  return detector->cascade ||
      fc_fail (error, FC_ERROR_MODEL,
          "The model %s is missing or not a Haar cascade (the package opencv-data has them)", path);
}

static FcNetwork *
acquire_yunet (
    const FcDetector *detector, guint threads, int width_px, int height_px, GError **error)
{
  return fc_network_acquire (&(FcNetworkParams){ detector->path, detector->device, threads,
                                 width_px, height_px, .resizable = TRUE },
      error);
}

static gboolean
load_yunet (FcDetector *detector, const FcDetectorParams *params, GError **error)
{
  detector->device = g_strdup (params->device);
  detector->threads = params->threads;
  return (detector->path = fc_model_locate (params->model, FC_YUNET_MODEL, error)) &&
      (detector->glancer = acquire_yunet (detector, 1, GLANCE_SIDE_PX, GLANCE_SIDE_PX, error));
}

FcDetector *
fc_detector_new (const FcDetectorParams *params, GError **error)
{
  g_autoptr (FcDetector) detector = g_new0 (FcDetector, 1);
  if (!(params->kind == FC_DETECTOR_HAAR ? load_haar : load_yunet) (detector, params, error))
    return NULL;
  return g_steal_pointer (&detector);
}

void
fc_detector_free (FcDetector *detector)
{
  g_clear_pointer (&detector->cascade, fc_cascade_free);
  for (int i = 0; i < N_SCANNERS; i++)
    g_clear_pointer (&detector->scanners[i].network, fc_network_release);
  g_clear_pointer (&detector->glancer, fc_network_release);
  g_free (detector->device);
  g_free (detector->path);
  g_free (detector);
}

float
fc_detector_min_face_px (const FcDetector *detector)
{
  return detector->cascade ? HAAR_MIN_FACE_PX : YUNET_MIN_FACE_PX;
}

/* Brings Haar's square, and its count of agreeing windows, to YuNet's shape and scale. */
static void
add_haar_hit (int x, int y, int side, int votes, gpointer found)
{
  FcBox square = { (float) x, (float) y, (float) side, (float) side };
  FcDetection face = {
    .box = fc_box_around (fc_box_centre (square), 0.8F * square.width, square.height),
    .score = MIN (0.45F + 0.05F * (float) votes, 0.9F),
  };
  fc_detection_guess_landmarks (&face);
  g_array_append_val ((GArray *) found, face);
}

static FcPoint
to_upright (FcPoint point, FcPoint origin, float scale)
{
  return (FcPoint){ origin.x + point.x / scale, origin.y + point.y / scale };
}

typedef struct {
  FcPoint origin; /* upright pixels */
  float scale;
  int width, height; /* the detector's pixels */
  gboolean is_glance;
  gboolean is_one_off; /* of a size that will not come again */
} Window;

/* A network that is compiled for one size takes a quarter less time than one for any size, but
 * compiling takes as long as a hundred runs. */
static FcNetwork *
network_for (FcDetector *detector, Window window, GError **error)
{
  Scanner wanted = { NULL, window.is_one_off ? 0 : window.width,
    window.is_one_off ? 0 : window.height };
  Scanner *scanners = detector->scanners;

  if (window.is_glance)
    return detector->glancer;
  int place = 0;
  while (place < N_SCANNERS &&
      !(scanners[place].network && scanners[place].width_px == wanted.width_px &&
          scanners[place].height_px == wanted.height_px))
    place++;
  if (place < N_SCANNERS) {
    wanted = scanners[place];
  } else {
    g_clear_pointer (&scanners[--place].network, fc_network_release);
    wanted.network =
        acquire_yunet (detector, detector->threads, wanted.width_px, wanted.height_px, error);
  }
  memmove (scanners + 1, scanners, place * sizeof *scanners);
  scanners[0] = wanted;
  return wanted.network;
}

static gboolean
detect_in (FcDetector *detector, const FcImage *image, Window window, GArray *found, GError **error)
{
  FcBox region = { window.origin.x, window.origin.y, (float) window.width / window.scale,
    (float) window.height / window.scale };
  g_autoptr (FcPicture) input = fc_resample (image, region, window.width, window.height);
  g_autoptr (GArray) faces = fc_array_new (FcDetection);

  if (detector->cascade) {
    int min_side = window.is_glance ? GLANCE_SIDE_PX / 3 : HAAR_MIN_FACE_PX;
    if (!fc_cascade_detect (detector->cascade, input->pixels, input->width, input->height, min_side,
            add_haar_hit, faces))
      return fc_fail (error, FC_ERROR_MODEL, "The Haar cascade failed to run");
  } else {
    FcNetwork *network = network_for (detector, window, error);
    if (!network || !fc_yunet_detect (network, input, faces, error))
      return FALSE;
  }

  fc_detections_suppress (faces);
  for (guint i = 0; i < faces->len; i++) {
    FcDetection face = *fc_array_at (faces, FcDetection, i);
    FcPoint centre = to_upright (fc_box_centre (face.box), window.origin, window.scale);
    face.box =
        fc_box_around (centre, face.box.width / window.scale, face.box.height / window.scale);
    for (int j = 0; j < FC_N_LANDMARKS; j++)
      face.landmarks[j] = to_upright (face.landmarks[j], window.origin, window.scale);
    if (fc_box_area (fc_box_intersect (face.box, fc_image_bounds (image))) >= 1)
      g_array_append_val (found, face);
  }
  return TRUE;
}

/* Divides @extent of the detector's pixels into tiles of *@side; returns how many. */
static int
count_tiles (float extent, int *side)
{
  int n_tiles =
      MAX ((int) ceilf ((extent - 0.5F - TILE_OVERLAP_PX) / (TILE_SIDE_PX - TILE_OVERLAP_PX)), 1);
  float needed = (extent - 0.5F - TILE_OVERLAP_PX) / (float) n_tiles + TILE_OVERLAP_PX;
  *side = MAX ((int) ceilf (needed / FC_YUNET_CELL_PX), 1) * FC_YUNET_CELL_PX;
  return n_tiles;
}

gboolean
fc_detector_scan (FcDetector *detector, const FcImage *image, float scale, gboolean is_photo,
    GArray *found, GError **error)
{
  FcBox bounds = fc_image_bounds (image);
  Window tile = { .scale = scale, .is_one_off = is_photo };
  int columns = count_tiles (bounds.width * scale, &tile.width);
  int rows = count_tiles (bounds.height * scale, &tile.height);

  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++) {
      tile.origin = (FcPoint){ (float) (column * (tile.width - TILE_OVERLAP_PX)) / scale,
        (float) (row * (tile.height - TILE_OVERLAP_PX)) / scale };
      if (!detect_in (detector, image, tile, found, error))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
fc_detector_glance (
    FcDetector *detector, const FcImage *image, FcBox expected, GArray *found, GError **error)
{
  float side = GLANCE_FACES * fc_box_size (expected);
  FcBox region = fc_box_around (fc_box_centre (expected), side, side);
  Window window = { { region.x, region.y }, GLANCE_SIDE_PX / side, GLANCE_SIDE_PX, GLANCE_SIDE_PX,
    .is_glance = TRUE };
  return detect_in (detector, image, window, found, error);
}
