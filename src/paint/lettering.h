/* Sets a line of text in any script as a small picture. For one thread at a time. */
#pragma once

#include "vision/picture.h"

typedef struct FcLettering FcLettering;

typedef struct {
  int size_px, max_width_px; /* longer text ends in an ellipsis */
  guint32 ink, paper;        /* 0xRRGGBB */
} FcTextStyle;

FcLettering *fc_lettering_new (void);
void fc_lettering_free (FcLettering *lettering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcLettering, fc_lettering_free)

/* @text is plain, never markup. The caller frees the result. */
FcPicture *fc_lettering_set (FcLettering *lettering, const char *text, FcTextStyle style);
