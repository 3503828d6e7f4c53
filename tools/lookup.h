/* Compares the faces in photos with a cast's people. */
#pragma once

#include "cast/describer.h"
#include "cast/gallery.h"
#include "inputs.h"

typedef struct {
  const FcCast *cast;
  FcDescriber *describer;
  FcMatrix *vectors; /* a row for each of the cast's tracks */
  FcGallery *gallery;
} FcLookup;

/* Borrows @cast. */
FcLookup *fc_lookup_new (FcStore *store, const FcCast *cast, GError **error);
void fc_lookup_free (FcLookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcLookup, fc_lookup_free)

/* The vector of the largest face in @photo. The caller frees it. */
float *fc_lookup_describe (FcLookup *lookup, const FcInput *photo, GError **error);

/* The score from which a photo is taken to be of a person. */
float fc_lookup_bar (const FcLookup *lookup);
