#include "track/trail.h"

#include "base/order.h"

/* Speed is measured over at least this many frames, where there are that many: the detector's
 * boxes jitter. It is trusted for at most MAX_REACH times the stretch that it was measured on. */
#define SPEED_FRAMES 4
#define MAX_REACH 4.0F

static FcKey *
key_at (const FcTrail *trail, guint index)
{
  return fc_array_at (trail->keys, FcKey, index);
}

FcTrail *
fc_trail_new (const FcKey *key)
{
  FcTrail *trail = g_new0 (FcTrail, 1);
  trail->keys = g_array_append_vals (fc_array_new (FcKey), key, 1);
  return trail;
}

void
fc_trail_free (FcTrail *trail)
{
  g_clear_pointer (&trail->piece, fc_track_unref);
  g_array_unref (trail->keys);
  g_free (trail);
}

const FcKey *
fc_trail_end (const FcTrail *trail, FcDirection direction)
{
  return key_at (trail, direction == FC_FORWARDS ? trail->keys->len - 1 : 0);
}

void
fc_trail_extend (FcTrail *trail, const FcKey *key)
{
  g_array_insert_vals (
      trail->keys, key->frame < key_at (trail, 0)->frame ? 0 : trail->keys->len, key, 1);
}

FcBox
fc_trail_predict (const FcTrail *trail, gint64 frame)
{
  FcDirection direction = frame < key_at (trail, 0)->frame ? FC_BACKWARDS : FC_FORWARDS;
  const FcKey *end = fc_trail_end (trail, direction), *inner = end;

  while (
      inner != fc_trail_end (trail, -direction) && ABS (end->frame - inner->frame) < SPEED_FRAMES)
    inner -= direction;
  if (inner == end)
    return end->face.box;
  float reach = MIN ((float) (frame - end->frame) / (float) (end->frame - inner->frame), MAX_REACH);
  FcPoint centre = fc_box_centre (fc_box_blend (inner->face.box, end->face.box, 1 + reach));
  return fc_box_around (centre, end->face.box.width, end->face.box.height);
}

const FcKey *
fc_trail_locate (const FcTrail *trail, gint64 frame, FcBox *box)
{
  const FcKey *key = fc_trail_end (trail, FC_FORWARDS);
  if (frame > key->frame || frame < key_at (trail, 0)->frame)
    return NULL;

  while (key->frame > frame)
    key--;
  *box = key->face.box;
  if (key->frame < frame)
    *box = fc_box_blend (
        *box, key[1].face.box, (float) (frame - key->frame) / (float) (key[1].frame - key->frame));
  return key;
}

void
fc_trail_forget_before (FcTrail *trail, gint64 frame)
{
  while (trail->keys->len > 2 && key_at (trail, 1)->frame <= frame)
    g_array_remove_index (trail->keys, 0);
}
