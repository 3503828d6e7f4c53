/* Keeps a track's few best samples, spread over its length, which is not known in advance. */
#pragma once

#include "track/track.h"
#include "vision/detection.h"
#include "vision/image.h"

/* Offers the @face of @track's latest frame. It is cropped only if it is kept. */
void fc_sampler_offer (
    FcTrack *track, guint max_samples, const FcImage *image, const FcDetection *face);
