/* Goes through a source's faces frame by frame, holding only the tracks that are on screen. */
#pragma once

#include "store/catalogue.h"

typedef struct {
  const FcEntry *track;
  const FcFace *face;
} FcSweptFace;

typedef struct FcSweep FcSweep;

/* A failure to read is remembered by the store's database. */
FcSweep *fc_sweep_new (FcStore *store, const FcCatalogue *catalogue, const FcSource *source);
void fc_sweep_free (FcSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcSweep, fc_sweep_free)

/* The FcSweptFaces of the next frame that has any, valid until the next call; NULL at the end. */
const GArray *fc_sweep_next (FcSweep *sweep);
