/* Plays a video or a photo through the overlay into a new file. */
#pragma once

#include "command.h"
#include "inputs.h"

typedef struct {
  const char *suffix;
  gboolean is_still;
  const char *video, *sound, *muxer; /* as gst-launch-1.0 takes them; no sound for a still */
} FcRenderFormat;

/* By @path's suffix, or NULL. */
const FcRenderFormat *fc_render_format_of (const char *path);

typedef struct {
  const FcInput *input;
  const char *path;
  const FcRenderFormat *format;
  GstElement *detector; /* or NULL; neither may have a parent */
  GstElement *overlay;
  GArray *plan; /* what to keep: see render-reel.h */
  gboolean is_mute, is_quiet;
} FcRendering;

typedef struct {
  guint frames, sound_tracks;
} FcRendered;

/* Fails on an interrupt too, and on a source that breaks off. */
gboolean fc_render_video (const FcRendering *rendering, FcRendered *rendered, GError **error);
