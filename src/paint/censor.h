/* Decides which faces are hidden. A face is shown only on proof: the cast has it, at that time and
 * place, as someone who may be shown. */
#pragma once

#include "paint/mark.h"

typedef enum {
  FC_HIDE_NONE,
  FC_HIDE_ALL,
  FC_HIDE_CHOSEN,
  FC_HIDE_OTHERS,
} FcHide;

typedef struct FcCensor FcCensor;

/* @people: the chosen, by id or name, between commas. It, @store and @cast may be NULL for
 * FC_HIDE_ALL. */
FcCensor *fc_censor_new (
    FcHide hide, const char *people, FcStore *store, const FcCast *cast, GError **error);
void fc_censor_free (FcCensor *censor);

/* All are arrays of FcMark, of one frame. Moves the cast's faces that may not be shown from @stored
 * to @hidden, and adds the @detected faces, cleared where the cast vouches for them. Fails once the
 * two disagree so much that the cast must be of another video. */
gboolean fc_censor_judge (
    FcCensor *censor, GArray *stored, const GArray *detected, GArray *hidden, GError **error);
