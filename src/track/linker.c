#include "track/linker.h"

#include "base/order.h"

/* A track lasting this long is no flicker, however few frames it has: a slide show, say. */
#define LASTING_PER_FRAME (200 * FC_MILLISECOND)

const FcLinkerParams fc_linker_defaults = { .min_frames = 7, .links = FC_LINKS_ALL };

typedef struct {
  guint64 serial;
  gint64 first_frame, last_frame;
  FcTime handed_on;
} Span;

struct FcLinker {
  FcLinkerParams params;
  GArray *recent;       /* Span, of the tracks that a later one may overlap */
  GPtrArray *undecided; /* short tracks, while the whole clip may still prove as short */
  guint64 n_dropped;
  gint64 next_frame;
};

FcLinker *
fc_linker_new (const FcLinkerParams *params)
{
  FcLinker *linker = g_new0 (FcLinker, 1);
  linker->params = *params;
  linker->recent = fc_array_new (Span);
  linker->undecided = fc_track_array_new ();
  return linker;
}

void
fc_linker_free (FcLinker *linker)
{
  g_array_unref (linker->recent);
  g_ptr_array_unref (linker->undecided);
  g_free (linker);
}

static void
add_cannot_links (const FcLinker *linker, FcTrack *track, const Span *span)
{
  double frame_seconds =
      fc_seconds (track->end - fc_track_face (track, 0)->time) / track->faces->len;

  for (guint i = 0; i < linker->recent->len; i++) {
    const Span *other = fc_array_at (linker->recent, Span, i);
    gint64 shared =
        MIN (span->last_frame, other->last_frame) - MAX (span->first_frame, other->first_frame) + 1;
    FcTrackLink link = { other->serial, FC_LINK_CANNOT, (float) ((double) shared * frame_seconds) };
    if (shared > 0)
      g_array_append_val (track->links, link);
  }
}

static FcTrack *
link_track (FcLinker *linker, const FcTrack *track, FcTime now)
{
  FcTrack *linked = fc_track_copy (track);
  Span span = { track->serial, fc_track_face (track, 0)->frame, fc_track_last_face (track)->frame,
    now };
  FcTrackLink must = { track->previous, FC_LINK_MUST, 0 };

  g_array_set_size (linked->links, 0);
  if (track->previous && fc_links_include (linker->params.links, FC_LINK_MUST))
    g_array_append_val (linked->links, must);
  if (fc_links_include (linker->params.links, FC_LINK_CANNOT))
    add_cannot_links (linker, linked, &span);
  g_array_append_val (linker->recent, span);
  return linked;
}

static void
forget_old (FcLinker *linker, FcTime now)
{
  guint n_old = 0;
  while (n_old < linker->recent->len &&
      ABS (now - fc_array_at (linker->recent, Span, n_old)->handed_on) > 3 * FC_PIECE_DURATION)
    n_old++;
  g_array_remove_range (linker->recent, 0, n_old);
}

static gboolean
is_short (const FcLinker *linker, const FcTrack *track)
{
  return !track->previous && !track->goes_on && track->faces->len < linker->params.min_frames &&
      track->end - fc_track_face (track, 0)->time < linker->params.min_frames * LASTING_PER_FRAME;
}

FcRecord *
fc_linker_process (FcLinker *linker, FcRecord *record)
{
  FcRecord *result = fc_record_copy_frame (record);
  gboolean may_be_short_clip = record->frame + 1 < linker->params.min_frames;

  g_array_append_vals (result->sightings, record->sightings->data, record->sightings->len);
  /* An element upstream may repeat a frame, with its tracks. */
  gboolean is_repeat = record->frame < linker->next_frame;
  linker->next_frame = record->frame + 1;
  for (guint i = 0; !is_repeat && i < record->ended->len; i++) {
    FcTrack *track = record->ended->pdata[i];
    if (is_short (linker, track)) {
      g_ptr_array_add (linker->undecided, fc_track_ref (track));
      linker->n_dropped++;
    } else {
      g_ptr_array_add (result->ended, link_track (linker, track, record->time));
    }
  }
  for (guint i = 0; may_be_short_clip && record->is_last && i < linker->undecided->len; i++) {
    g_ptr_array_add (result->ended, link_track (linker, linker->undecided->pdata[i], record->time));
    linker->n_dropped--;
  }
  if (!may_be_short_clip || record->is_last)
    g_ptr_array_set_size (linker->undecided, 0);
  forget_old (linker, record->time);
  result->n_ended -= linker->n_dropped;
  return result;
}
