/* A face to draw or to cover, in one view of one frame. */
#pragma once

#include "cast/cast.h"

typedef struct {
  FcBox box; /* as shares of the frame's width and height, so that scaling does not move it */
  guint64 track;
  FcView view;
  gboolean has_twin;      /* the face has a mark in the frame's other view too */
  gboolean is_cleared;    /* among hidden faces, one that may be shown after all */
  const FcEntry *entry;   /* NULL unless it comes from a cast */
  const FcPerson *person; /* NULL for an unknown face */
} FcMark;

/* Appends @mark for @face, whose boxes are in a picture of @size; for each view that has it if the
 * frame @is_packed with both. */
void fc_marks_add (
    GArray *marks, FcMark mark, const FcFace *face, FcPoint size, gboolean is_packed);
