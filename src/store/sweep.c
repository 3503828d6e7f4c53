#include "store/sweep.h"

#include "base/order.h"
#include "store/tracks.h"

typedef struct {
  const FcEntry *track;
  GArray *faces;
  guint next;
} OpenTrack;

struct FcSweep {
  FcStore *store;
  const FcCatalogue *catalogue;
  guint next_track, end_track;
  GArray *open, *current;
};

static void
open_track_clear (gpointer data)
{
  g_array_unref (((OpenTrack *) data)->faces);
}

FcSweep *
fc_sweep_new (FcStore *store, const FcCatalogue *catalogue, const FcSource *source)
{
  FcSweep *sweep = g_new (FcSweep, 1);
  *sweep = (FcSweep){ store, catalogue, source->first_track, source->end_track,
    fc_array_new (OpenTrack), fc_array_new (FcSweptFace) };
  g_array_set_clear_func (sweep->open, open_track_clear);
  return sweep;
}

void
fc_sweep_free (FcSweep *sweep)
{
  g_array_unref (sweep->open);
  g_array_unref (sweep->current);
  g_free (sweep);
}

static const FcFace *
next_face (const OpenTrack *open)
{
  return fc_array_at (open->faces, FcFace, open->next);
}

const GArray *
fc_sweep_next (FcSweep *sweep)
{
  gint64 frame = G_MAXINT64;

  for (guint i = sweep->open->len; i-- > 0;) {
    const OpenTrack *open = fc_array_at (sweep->open, OpenTrack, i);
    if (open->next == open->faces->len)
      g_array_remove_index (sweep->open, i);
    else
      frame = MIN (frame, next_face (open)->frame);
  }
  while (sweep->next_track < sweep->end_track &&
      fc_catalogue_track (sweep->catalogue, sweep->next_track)->first_frame <= frame) {
    const FcEntry *track = fc_catalogue_track (sweep->catalogue, sweep->next_track++);
    OpenTrack open = { track, fc_store_read_faces (sweep->store, track->row), 0 };
    g_array_append_val (sweep->open, open);
    if (open.faces->len > 0)
      frame = MIN (frame, next_face (&open)->frame);
  }

  g_array_set_size (sweep->current, 0);
  for (guint i = 0; i < sweep->open->len; i++) {
    OpenTrack *open = fc_array_at (sweep->open, OpenTrack, i);
    if (open->next < open->faces->len && next_face (open)->frame == frame) {
      FcSweptFace swept = { open->track, next_face (open) };
      g_array_append_val (sweep->current, swept);
      open->next++;
    }
  }
  return sweep->current->len > 0 ? sweep->current : NULL;
}
