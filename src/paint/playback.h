/* A cast's faces, looked up by stream time as its video plays. For one thread at a time. */
#pragma once

#include "paint/mark.h"

typedef struct FcPlayback FcPlayback;

/* The source called @name; without a name, the one that was read from the file at @path, or from
 * a copy of it. Either may be NULL. */
const FcSource *fc_playback_find_source (
    FcStore *store, const FcCast *cast, const char *name, const char *path, GError **error);

/* The arguments must outlast it. */
FcPlayback *fc_playback_new (FcStore *store, const FcCast *cast, const FcSource *source);
void fc_playback_free (FcPlayback *playback);

/* Appends an FcMark for each face on screen at @time. Fails past the end of the source. Quickest
 * when the times rise. */
gboolean fc_playback_read (FcPlayback *playback, FcTime time, GArray *marks, GError **error);
