/* A contact sheet: each person's name and screen time over portraits from across the cast. */
#pragma once

#include "cast/cast.h"
#include "vision/picture.h"

/* Of @people, an array of @cast's FcPerson. The caller frees the result. */
FcPicture *fc_sheet_draw (
    FcStore *store, const FcCast *cast, const GPtrArray *people, GError **error);
