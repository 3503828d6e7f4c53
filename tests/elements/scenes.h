/* Footage whose truth is known: the test element "paint" draws two public-domain portraits on a
 * textured backdrop, by each frame's timestamp. Its properties:
 *
 *   scene     "empty"; "solo"; "duo"; "cuts", the two in turn at one place; "cross"; or "late",
 *             in which the second joins the first after a second
 *   shift     pixels by which all moves left, as in a right view
 *   backdrop  another number is another room */
#pragma once

#include "base/box.h"

#include <gst/gst.h>

#define SCENE_WIDTH 320
#define SCENE_HEIGHT 180
#define SCENE_FRAME (40 * GST_MSECOND)
#define SCENE_SHOT_FRAMES 15

/* For a launch line: it takes a number of frames (-1 for no end), and paint's properties follow. */
#define SCENE_CAPS "video/x-raw,format=BGR,width=320,height=180"
#define SCENE_AT(rate) "pattern=black num-buffers=%d ! " SCENE_CAPS ",framerate=" rate " ! paint "
#define FILM "videotestsrc " SCENE_AT ("25/1")
#define CAMERA "videotestsrc is-live=true " SCENE_AT ("25/1")

#define SCENE_PEOPLE 2

/* Registers the element. Returns FALSE if a portrait is not installed. */
gboolean scenes_init (void);

/* Whether @person is in @scene at @time; if so, sets the @centre of the face. */
gboolean scene_locate (const char *scene, int person, GstClockTime time, FcPoint *centre);
