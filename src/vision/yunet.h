/* The YuNet face detector (Wu, Peng and Yu, 2023). It finds faces of about 10 to 300 px. */
#pragma once

#include "vision/network.h"

#define FC_YUNET_MODEL "face_detection_yunet_2023mar.onnx"

/* An input's sides are multiples of this. */
#define FC_YUNET_CELL_PX 32

/* Appends an FcDetection, in @picture's pixels, for each cell that fires: many for each face. */
gboolean fc_yunet_detect (
    FcNetwork *network, const FcPicture *picture, GArray *found, GError **error);
