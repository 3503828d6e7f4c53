/* A compiled network that takes one BGR picture. This is all that the rest knows of OpenVINO. */
#pragma once

#include "vision/picture.h"

#define FC_DEFAULT_DEVICE "CPU"

typedef struct FcNetwork FcNetwork;

typedef struct {
  const char *path;
  const char *device;      /* OpenVINO's name for it */
  guint threads;           /* 0 is 1: the decoder makes better use of the other cores */
  int width_px, height_px; /* of the input; 0 takes any size, at up to twice the time a run */
  gboolean resizable;      /* FALSE refuses a model that was made for another size */
  gboolean wants_rgb;
  float mean, scale; /* the network sees (value - mean) / scale; a scale of 0 is 1 */
} FcNetworkParams;

/* Compiling is slow, so a released network is kept for the next caller in the process with the
 * same @params. Thread-safe; the network itself serves one thread at a time. */
FcNetwork *fc_network_acquire (const FcNetworkParams *params, GError **error);
void fc_network_release (FcNetwork *network);

gboolean fc_network_run (FcNetwork *network, const FcPicture *input, GError **error);

/* The output @name (NULL for the only one), if it is @count floats. Valid until the next run. */
const float *fc_network_output (FcNetwork *network, const char *name, gsize count, GError **error);
