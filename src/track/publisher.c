#include "track/publisher.h"

#include "track/sampler.h"
#include "track/trail.h"

static void
hand_on (FcPublisher *publisher, FcTrail *trail, gboolean goes_on)
{
  FcTrack *piece = g_steal_pointer (&trail->piece);

  piece->serial = ++publisher->last_serial;
  piece->goes_on = goes_on;
  g_ptr_array_add (publisher->ended, piece);
  if (goes_on) {
    trail->piece = fc_track_new (piece->id);
    trail->piece->previous = piece->serial;
  }
}

/* Clipped to the view, but never to nothing: a track has a box in each of its frames. */
static FcBox
visible_box (const FcImage *image, FcBox upright)
{
  FcBox area = image->area, box = fc_box_intersect (fc_image_to_buffer (image, upright), area);
  return (FcBox){ MIN (box.x, area.x + area.width - 1), MIN (box.y, area.y + area.height - 1),
    MAX (box.width, 1), MAX (box.height, 1) };
}

/* Returns whether the trail is finished. */
static gboolean
release_trail (FcPublisher *publisher, FcTrail *trail, const FcImage *image, FcRecord *record)
{
  FcBox box;
  const FcKey *key = fc_trail_locate (trail, record->frame, &box);
  if (!key)
    return FALSE;

  if (!trail->piece) {
    trail->piece = fc_track_new (++publisher->last_id);
    trail->first_seen = record->time;
  }
  FcTrack *piece = trail->piece;
  FcSighting sighting = { piece->id,
    { record->frame, record->time, { visible_box (image, box) }, 0 }, key->face.score, key->patch,
    trail->first_seen };
  g_array_append_val (record->sightings, sighting);
  g_array_append_val (piece->faces, sighting.face);
  piece->width = image->width;
  piece->height = image->height;
  piece->end = record->time + record->duration;
  if (key->frame < record->frame)
    return FALSE;

  /* Pieces end on keys, so that each has a sample. */
  gboolean is_last = key == fc_trail_end (trail, FC_FORWARDS);
  if (!key->is_echo || piece->samples->len == 0)
    fc_sampler_offer (piece, publisher->samples, image, &key->face);
  if (is_last || piece->end - fc_track_face (piece, 0)->time >= FC_PIECE_DURATION)
    hand_on (publisher, trail, !is_last);
  fc_trail_forget_before (trail, record->frame);
  return is_last;
}

FcRecord *
fc_publisher_release (FcPublisher *publisher, gint64 frame, const FcHeldFrame *held)
{
  const FcImage *image = &held->frame.image;
  FcImage thumbnail =
      fc_image_of_bgr (held->thumbnail.bgr, FC_THUMBNAIL_WIDTH, FC_THUMBNAIL_HEIGHT);
  FcRecord *record = fc_record_new ();

  record->frame = frame;
  record->time = held->frame.time;
  record->duration = held->frame.duration;
  record->width = image->width;
  record->height = image->height;
  record->view = image->area;
  record->scene = fc_patch_of (&thumbnail, thumbnail.area);
  for (guint i = 0; i < publisher->trails->len;) {
    if (release_trail (publisher, publisher->trails->pdata[i], image, record))
      g_ptr_array_remove_index (publisher->trails, i);
    else
      i++;
  }
  if (publisher->ended->len > 0) {
    g_ptr_array_extend_and_steal (record->ended, publisher->ended);
    publisher->ended = fc_track_array_new ();
  }
  record->n_ended = publisher->last_serial;
  return record;
}

void
fc_publisher_end_all (FcPublisher *publisher)
{
  for (guint i = 0; i < publisher->trails->len; i++) {
    FcTrail *trail = publisher->trails->pdata[i];
    if (trail->piece && trail->piece->samples->len > 0)
      hand_on (publisher, trail, FALSE);
  }
  g_ptr_array_set_size (publisher->trails, 0);
}
