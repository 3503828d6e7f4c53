#include "vision/yunet.h"

#include "vision/detection.h"

/* The tracker decides what to believe, by a closer look. A tiny face is worth one even at a low
 * score, since the network is unsure of them all. */
#define MIN_SCORE 0.45F
#define MIN_TINY_SCORE 0.25F
#define TINY_FACE_PX 22

enum {
  CLASS,
  OBJECT,
  BOX,
  LANDMARKS,
  N_OUTPUTS,
};

static const struct {
  const char *prefix;
  gsize values_per_cell;
} outputs[N_OUTPUTS] = { { "cls", 1 }, { "obj", 1 }, { "bbox", 4 }, { "kps", 10 } };

/* Positions are in cells from the cell's corner, and sizes are logarithms of cells. */
static FcDetection
decode_cell (const float *const values[N_OUTPUTS], gsize cell, gsize columns, float stride)
{
  const float *box = values[BOX] + cell * 4, *points = values[LANDMARKS] + cell * 10;
  gsize row = cell / columns;
  float x = (float) (cell % columns), y = (float) row;
  FcPoint centre = { (x + box[0]) * stride, (y + box[1]) * stride };
  FcDetection face = {
    .box = fc_box_around (centre, expf (box[2]) * stride, expf (box[3]) * stride),
    .score = sqrtf (MIN (values[CLASS][cell] * values[OBJECT][cell], 1)),
  };
  for (gsize i = 0; i < FC_N_LANDMARKS; i++)
    face.landmarks[i] = (FcPoint){ (x + points[2 * i]) * stride, (y + points[2 * i + 1]) * stride };
  return face;
}

gboolean
fc_yunet_detect (FcNetwork *network, const FcPicture *picture, GArray *found, GError **error)
{
  if (!fc_network_run (network, picture, error))
    return FALSE;

  for (int stride = 8; stride <= FC_YUNET_CELL_PX; stride *= 2) {
    gsize columns = picture->width / stride, n_cells = columns * (picture->height / stride);
    const float *values[N_OUTPUTS];
    for (int i = 0; i < N_OUTPUTS; i++) {
      char name[16];
      g_snprintf (name, sizeof name, "%s_%d", outputs[i].prefix, stride);
      values[i] = fc_network_output (network, name, n_cells * outputs[i].values_per_cell, error);
      if (!values[i])
        return FALSE;
    }
    for (gsize cell = 0; cell < n_cells; cell++) {
      if (values[CLASS][cell] * values[OBJECT][cell] >= MIN_TINY_SCORE * MIN_TINY_SCORE) {
        FcDetection face = decode_cell (values, cell, columns, (float) stride);
        if (face.score >= MIN_SCORE || fc_box_size (face.box) < TINY_FACE_PX)
          g_array_append_val (found, face);
      }
    }
  }
  return TRUE;
}
