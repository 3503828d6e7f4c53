#include "paint/playback.h"

#include "base/error.h"
#include "base/order.h"
#include "store/sweep.h"
#include "store/tracks.h"

/* Containers round timestamps to the millisecond. */
#define TIME_TOLERANCE (2 * FC_MILLISECOND)

struct FcPlayback {
  FcStore *store;
  const FcCast *cast;
  const FcSource *source;
  GHashTable *people; /* FcPerson by id */
  FcSweep *sweep;
  const GArray *upcoming; /* the sweep's; NULL at its end */
  GArray *current;        /* FcMark, of the latest frame with faces */
  FcTime time;
  gboolean is_packed;
};

/* 0 if @source is another file than @origin; more for a better match. */
static int
resemblance (FcStore *store, const FcSource *source, const FcOrigin *origin)
{
  if (!source->path || !origin->path ||
      fc_db_run (store->db, "SELECT file_size FROM runs WHERE id = ?", "i", source->run) !=
          origin->file_size)
    return 0;
  g_autofree char *name = g_filename_display_basename (source->path);
  gint64 file_time =
      fc_db_run (store->db, "SELECT file_time FROM runs WHERE id = ?", "i", source->run);
  return 4 * g_str_equal (source->path, origin->path) + 2 * (file_time == origin->file_time) +
      g_str_equal (name, origin->name);
}

const FcSource *
fc_playback_find_source (
    FcStore *store, const FcCast *cast, const char *name, const char *path, GError **error)
{
  g_autofree char *absolute = path ? g_canonicalize_filename (path, NULL) : NULL;
  g_autofree char *uri = path ? g_filename_to_uri (absolute, NULL, NULL) : NULL;
  g_auto (FcOrigin) origin = fc_origin_new (uri, NULL, FALSE);
  const FcSource *found = NULL;
  int best = 0;

  for (guint i = 0; i < cast->catalogue->sources->len; i++) {
    const FcSource *source = fc_catalogue_source (cast->catalogue, i);
    int score = name ? g_str_equal (source->name, name) : resemblance (store, source, &origin);
    if (score > best) {
      best = score;
      found = source;
    }
  }
  if (!fc_db_check (store->db, error))
    return NULL;
  if (!found && name)
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "The cast has no source called \"%s\"", name);
  else if (!found)
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT,
        "The cast was not made from %s as it is now. Add it to the cast; or, if it has the same "
        "pictures as one of the cast's sources, give that one's name as the source",
        origin.name);
  return found;
}

/* The right boxes are in the left ones' frame if they lie half a frame from where disparity alone
 * would put them. */
static gboolean
is_packed (FcStore *store, const FcCatalogue *catalogue, const FcSource *source)
{
  for (guint i = source->first_track; i < source->end_track; i++) {
    const FcEntry *entry = fc_catalogue_track (catalogue, i);
    g_autoptr (GArray) faces = entry->is_stereo ? fc_store_read_faces (store, entry->row) : NULL;
    for (guint j = 0; faces && j < faces->len; j++) {
      const FcFace *face = fc_array_at (faces, FcFace, j);
      FcBox left = face->boxes[FC_VIEW_LEFT], right = face->boxes[FC_VIEW_RIGHT];
      if (fc_face_is_paired (face))
        return fabsf (left.x - face->disparity_px - right.x) > (float) entry->width / 4 ||
            fabsf (left.y - right.y) > (float) entry->height / 4;
    }
  }
  return FALSE;
}

FcPlayback *
fc_playback_new (FcStore *store, const FcCast *cast, const FcSource *source)
{
  FcPlayback *playback = g_new (FcPlayback, 1);

  *playback = (FcPlayback){ store, cast, source, g_hash_table_new (NULL, NULL),
    .current = fc_array_new (FcMark), .time = G_MAXINT64,
    .is_packed = is_packed (store, cast->catalogue, source) };
  for (guint i = 0; i < cast->people->len; i++)
    g_hash_table_insert (playback->people, GUINT_TO_POINTER (fc_cast_person (cast, i)->id),
        fc_cast_person (cast, i));
  return playback;
}

void
fc_playback_free (FcPlayback *playback)
{
  g_clear_pointer (&playback->sweep, fc_sweep_free);
  g_hash_table_unref (playback->people);
  g_array_unref (playback->current);
  g_free (playback);
}

static void
seek (FcPlayback *playback, FcTime time)
{
  const FcCatalogue *catalogue = playback->cast->catalogue;
  FcSource rest = *playback->source;

  while (rest.first_track < rest.end_track &&
      fc_catalogue_track (catalogue, rest.first_track)->end <= time)
    rest.first_track++;
  g_clear_pointer (&playback->sweep, fc_sweep_free);
  playback->sweep = fc_sweep_new (playback->store, catalogue, &rest);
  playback->upcoming = fc_sweep_next (playback->sweep);
  g_array_set_size (playback->current, 0);
}

static void
advance (FcPlayback *playback)
{
  g_array_set_size (playback->current, 0);
  for (guint i = 0; i < playback->upcoming->len; i++) {
    const FcSweptFace *swept = fc_array_at (playback->upcoming, FcSweptFace, i);
    const FcEntry *entry = swept->track;
    FcMark mark = { .track = entry->number,
      .entry = entry,
      .person = g_hash_table_lookup (playback->people, GUINT_TO_POINTER (entry->person)) };
    fc_marks_add (playback->current, mark, swept->face,
        (FcPoint){ (float) entry->width, (float) entry->height }, playback->is_packed);
  }
  playback->upcoming = fc_sweep_next (playback->sweep);
}

gboolean
fc_playback_read (FcPlayback *playback, FcTime time, GArray *marks, GError **error)
{
  const FcSource *source = playback->source;

  if (source->state == FC_RUN_COMPLETE && time > source->duration + FC_SECOND)
    return fc_fail (error, FC_ERROR_INPUT,
        "The cast is of another video: its %s ends at %.1f s, and this one goes on", source->name,
        fc_seconds (source->duration));
  time += TIME_TOLERANCE;
  if (time < playback->time || time - playback->time > FC_PIECE_DURATION)
    seek (playback, time);
  playback->time = time;
  while (playback->upcoming && fc_array_at (playback->upcoming, FcSweptFace, 0)->face->time <= time)
    advance (playback);
  for (guint i = 0; i < playback->current->len; i++)
    if (time < fc_array_at (playback->current, FcMark, i)->entry->end)
      g_array_append_vals (marks, fc_array_at (playback->current, FcMark, i), 1);
  return fc_db_check (playback->store->db, error);
}
