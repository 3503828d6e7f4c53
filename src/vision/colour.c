#include "vision/colour.h"

/* Diffuse white (ITU-R BT.2408), in cd/m^2 for PQ and as scene light for HLG. */
#define PQ_WHITE 203.0
#define HLG_WHITE 0.265

FcColourMatrix
fc_colour_matrix (const FcPixelFormat *format)
{
  double kr = format->red_weight, kb = format->blue_weight, kg = 1 - kr - kb;
  double luma = format->full_range ? 1 : 255.0 / 219, black = format->full_range ? 0 : 16;
  double chroma = format->full_range ? 2 : 2 * 255.0 / 224;
  const double by_colours[][3][3] = {
    [FC_COLOURS_YUV] = {
        { luma, chroma * (1 - kb), 0 },
        { luma, -chroma * kb * (1 - kb) / kg, -chroma * kr * (1 - kr) / kg },
        { luma, 0, chroma * (1 - kr) },
    },
    [FC_COLOURS_RGB] = { { 0, 0, luma }, { 0, luma, 0 }, { luma, 0, 0 } },
    [FC_COLOURS_GRAY] = { { luma, 0, 0 }, { luma, 0, 0 }, { luma, 0, 0 } },
  };
  double chroma_zero = format->colours == FC_COLOURS_YUV ? 128 : black;
  const double zero[3] = { black, chroma_zero, chroma_zero };
  FcColourMatrix matrix;

  for (int channel = 0; channel < 3; channel++) {
    gint32 *terms = matrix.terms[channel];
    terms[3] = 128 << FC_MATRIX_BITS; /* rounds */
    for (int c = 0; c < 3; c++) {
      terms[c] = (gint32) lrint (by_colours[format->colours][channel][c] * (1 << FC_MATRIX_BITS));
      terms[3] -= terms[c] * (gint32) zero[c] * 256;
    }
  }
  return matrix;
}

/* SMPTE ST 2084. Both give light as a multiple of diffuse white. */
static double
pq_to_light (double code)
{
  double power = pow (code, 1 / 78.84375);
  double ratio = MAX (power - 0.8359375, 0) / (18.8515625 - 18.6875 * power);
  return 10000 * pow (ratio, 1 / 0.1593017578125) / PQ_WHITE;
}

/* ITU-R BT.2100. */
static double
hlg_to_light (double code)
{
  double scene =
      code <= 0.5 ? code * code / 3 : (exp ((code - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return scene / HLG_WHITE;
}

static guint8
light_to_sdr (double light)
{
  /* Skin lies below diffuse white, where this is nearly straight; highlights roll off. */
  return (guint8) lrint (255 * pow (light / sqrt (1 + light * light), 1 / 2.2));
}

const guint8 *
fc_tone_curve (FcTransfer transfer)
{
  static guint8 pq[256], hlg[256];
  static gsize ready;

  if (transfer == FC_TRANSFER_SDR)
    return NULL;
  if (g_once_init_enter (&ready)) {
    for (int code = 0; code < 256; code++) {
      pq[code] = light_to_sdr (pq_to_light (code / 255.0));
      hlg[code] = light_to_sdr (hlg_to_light (code / 255.0));
    }
    g_once_init_leave (&ready, 1);
  }
  return transfer == FC_TRANSFER_PQ ? pq : hlg;
}
