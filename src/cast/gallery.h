/* A mean vector for each person, to place one track without clustering them all. */
#pragma once

#include "cast/cast.h"
#include "cluster/matrix.h"

typedef struct FcGallery FcGallery;

/* Of @cast's people. @vectors has a row for each of its tracks. */
FcGallery *fc_gallery_new (const FcCast *cast, const FcMatrix *vectors, float threshold);
void fc_gallery_free (FcGallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcGallery, fc_gallery_free)

typedef struct {
  guint person; /* 0 if nobody is alike enough */
  float score;  /* of the most alike, either way; -1 in an empty gallery */
} FcMatch;

/* @rivals: NULL, or the ids (guint) of the people who are on screen with the face. */
FcMatch fc_gallery_match (
    const FcGallery *gallery, const float *vector, float quality, const GArray *rivals);

float fc_gallery_score (const FcGallery *gallery, guint person, const float *vector);

/* Adds a track to @person, who may be new. */
void fc_gallery_add (FcGallery *gallery, guint person, const float *vector, float weight);

/* NULL if the person has none. */
const char *fc_gallery_name (const FcGallery *gallery, guint person);

/* Takes over from @older the people who came after this gallery's tracks were read. */
void fc_gallery_take_newcomers (
    FcGallery *gallery, const FcGallery *older, guint last_known_person);
