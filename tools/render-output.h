/* A file that gets its name only when it is whole. */
#pragma once

#include "cast/cast.h"

typedef struct {
  char *path;
  char *draft; /* write to this: an empty file beside it, which goes unless it is committed */
} FcRenderOutput;

/* Refuses a @path that exists, unless @may_replace; and always one that is @video (or NULL), a
 * source of the cast, or in the cast's own folder. */
gboolean fc_render_output_begin (FcRenderOutput *output, const char *path, gboolean may_replace,
    const FcStore *store, const FcCast *cast, const char *video, GError **error);
gboolean fc_render_output_commit (FcRenderOutput *output, GError **error);
void fc_render_output_clear (FcRenderOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FcRenderOutput, fc_render_output_clear)
