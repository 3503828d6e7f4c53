/* The element messages that faceclustersink posts; docs/elements.md lists their fields. These have
 * the forms of the recorder's callbacks, with the element as the context. */
#pragma once

#include "elements.h"
#include "ingest/snapshots.h"

void gst_face_post_appearance (const FcPlacement *placement, gpointer element);
void gst_face_post_snapshot (const FcCast *cast, const GError *error, gpointer element);

/* Without a @location, the message holds the whole of cast.json. */
void gst_face_post_result (const FcCast *cast, const char *location, gpointer element);
