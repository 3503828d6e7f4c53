#include "track/unpacker.h"

#include "track/halves.h"

FcLayout
fc_unpacker_review (FcUnpacker *unpacker, const FcHeldFrame *held, gint64 frame,
    gboolean starts_shot, gint64 step_frames)
{
  if (!starts_shot && frame != unpacker->next_guess)
    return unpacker->current;
  FcLayout layout = fc_halves_guess_layout (&held->whole);

  /* A shot that fades in from black shows its packing only later. */
  unpacker->next_guess = layout == FC_LAYOUT_AUTO ? frame + step_frames : -1;
  if (layout == FC_LAYOUT_AUTO)
    return unpacker->current;
  unpacker->suspected = layout;
  return layout == unpacker->proven ? layout : FC_LAYOUT_MONO;
}

void
fc_unpacker_prove (FcUnpacker *unpacker, const FcFollower *follower, gint64 frame)
{
  /* A stereo shot's halves may be too plain, or its depth too great, to raise a suspicion. */
  FcLayout layout = unpacker->suspected != FC_LAYOUT_MONO ? unpacker->suspected : unpacker->proven;

  if (layout == FC_LAYOUT_MONO)
    return;
  g_autoptr (GArray) faces = fc_follower_boxes_at (follower, frame);
  if (fc_halves_share_faces (&fc_reel_at (follower->reel, frame)->whole, layout, faces))
    *unpacker = (FcUnpacker){ layout, layout, layout, -1 };
}

gboolean
fc_unpacker_probe (FcUnpacker *unpacker, FcScout scout, FcFollower follower, gint64 frame,
    FcOccasion occasion, GError **error)
{
  FcHeldFrame *held = fc_reel_at (follower.reel, frame);

  if (unpacker->suspected == FC_LAYOUT_MONO)
    return TRUE;
  g_autoptr (GArray) known = fc_follower_boxes_at (&follower, frame), scanned = NULL;
  if (known->len > 0)
    return TRUE;
  g_autoptr (GPtrArray) trails = g_ptr_array_new_with_free_func ((GDestroyNotify) fc_trail_free);
  follower.trails = trails;
  follower.shot_start = frame;
  fc_packing_select (&held->frame.image, unpacker->suspected, held->frame.view);
  gboolean ok = fc_scout_scan (&scout, frame, &held->frame.image, &held->thumbnail,
                    MAX (occasion, FC_OCCASION_NEW_SHOT), follower.step_frames, &scanned, error) &&
      fc_follower_look (&follower, frame, scanned, error);
  fc_unpacker_prove (unpacker, &follower, frame);
  held->frame.image = held->whole;
  return ok;
}

void
fc_unpacker_select (const FcUnpacker *unpacker, FcHeldFrame *held)
{
  held->frame.image = held->whole;
  fc_packing_select (&held->frame.image, unpacker->current, held->frame.view);
}
