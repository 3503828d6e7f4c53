/* From a decoder's colours to the 8-bit standard-range BGR that the networks learnt on. */
#pragma once

#include "vision/image.h"
#include "vision/kernels.h"

FcColourMatrix fc_colour_matrix (const FcPixelFormat *format);

/* 256 entries from an HDR code value to an SDR one, or NULL for SDR. Static; thread-safe. */
const guint8 *fc_tone_curve (FcTransfer transfer);
