/* Works out what to paint on each frame of a video: boxes, names and covers. When it hides anyone,
 * frames wait for those that follow them. For one thread at a time. */
#pragma once

#include "paint/canvas.h"
#include "paint/censor.h"
#include "track/record.h"

#include <glib-object.h>

typedef enum {
  FC_DRAW_AUTO,
  FC_DRAW_NONE,
  FC_DRAW_BOXES,
  FC_DRAW_LABELS,
} FcDraw;

typedef enum {
  FC_COVER_SOLID,
  FC_COVER_MOSAIC,
} FcCover;

GType fc_hide_get_type (void);
GType fc_draw_get_type (void);
GType fc_cover_get_type (void);

typedef struct {
  char *cast;   /* its folder, or NULL */
  char *source; /* the name of the cast's source that plays; NULL goes by the file */
  FcDraw draw;
  FcHide hide;
  char *people; /* see fc_censor_new() */
  FcCover cover;
  float margin; /* see fc_covers_new() */
  double hold_seconds;
} FcOverlayParams;

extern const FcOverlayParams fc_overlay_defaults;

typedef struct FcOverlay FcOverlay;

FcOverlay *fc_overlay_new (const FcOverlayParams *params, GError **error);
void fc_overlay_free (FcOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcOverlay, fc_overlay_free)

/* The most frames that wait, when each lasts @frame_duration. */
guint fc_overlay_delay_frames (const FcOverlayParams *params, FcTime frame_duration);

/* Before the first frame of each video. @path is its file, or NULL. */
gboolean fc_overlay_begin (FcOverlay *overlay, const char *path, GError **error);

/* The next frame. @record may be NULL if there is a cast and nobody is hidden. */
gboolean fc_overlay_push (FcOverlay *overlay, FcTime time, const FcRecord *record, GError **error);

/* Whether the oldest frame need wait no longer. */
gboolean fc_overlay_is_ready (const FcOverlay *overlay);

/* The FcDecals for that frame, ready or not, whose pixels are @image. Valid until the next call. */
const GArray *fc_overlay_pop (FcOverlay *overlay, const FcImage *image);

/* Forgets all frames. */
void fc_overlay_flush (FcOverlay *overlay);
