#include "track/couple.h"

#include "base/order.h"

FcCouple *
fc_couple_new (guint64 id)
{
  FcCouple *couple = g_new0 (FcCouple, 1);
  couple->id = id;
  couple->joined[FC_VIEW_LEFT] = couple->joined[FC_VIEW_RIGHT] = G_MININT64;
  couple->faces = fc_array_new (FcCoupleFace);
  couple->gathered = fc_track_new (0);
  return couple;
}

void
fc_couple_free (FcCouple *couple)
{
  g_array_unref (couple->faces);
  fc_track_unref (couple->gathered);
  g_free (couple);
}

static FcCoupleFace *
face_at (const FcCouple *couple, guint index)
{
  return fc_array_at (couple->faces, FcCoupleFace, index);
}

static void
measure (FcCoupleFace *seen, const FcRig *rig)
{
  seen->shift = fc_rig_shift (rig, &seen->face);
  seen->face.disparity_px = seen->shift.x * rig->views[FC_VIEW_LEFT].width;
}

static FcFace
bridged (const FcCoupleFace *seen, const FcRig *rig, FcPoint shift)
{
  FcFace face = seen->face;
  for (int view = 0; view < FC_N_VIEWS; view++)
    if (seen->has_frame[view] && !fc_face_in_view (&seen->face, view))
      fc_rig_bridge (rig, &face, view, shift);
  return face;
}

FcFace
fc_couple_add_face (FcCouple *couple, const FcRig *rig, FcCoupleFace seen, FcTime end)
{
  FcView view = fc_face_in_view (&seen.face, FC_VIEW_LEFT) ? FC_VIEW_LEFT : FC_VIEW_RIGHT;

  if (fc_face_is_paired (&seen.face)) {
    measure (&seen, rig);
    couple->shift = seen.shift;
    couple->n_paired++;
  } else if (!seen.has_frame[FC_VIEW_LEFT] || !seen.has_frame[FC_VIEW_RIGHT] ||
      fc_rig_is_at_edge (rig, seen.face.boxes[view], view)) {
    couple->n_excused++;
  } else {
    couple->n_alone++;
  }
  g_array_append_val (couple->faces, seen);
  couple->end = end;
  return couple->n_paired ? bridged (&seen, rig, couple->shift) : seen.face;
}

static void
add_sample (FcCouple *couple, const FcSample *sample)
{
  if (!couple->has_new_samples)
    g_array_set_size (couple->gathered->samples, 0);
  couple->has_new_samples = TRUE;
  fc_track_add_sample (couple->gathered, sample);
}

void
fc_couple_add_samples (FcCouple *couple, const FcTrack *piece, FcView view)
{
  for (guint i = 0; i < piece->samples->len; i++) {
    FcSample sample = *fc_track_sample (piece, i);
    gint64 index = CLAMP (sample.frame - fc_track_face (piece, 0)->frame, 0, piece->faces->len - 1);
    FcTime age = fc_track_last_face (piece)->time - fc_track_face (piece, index)->time;
    gboolean is_last_resort = i + 1 == piece->samples->len && couple->gathered->samples->len == 0;
    guint face = couple->faces->len;

    if (fc_track_face (piece, index)->time < couple->joined[view] && !is_last_resort)
      continue;
    /* The views count frames differently, so the sample's is found by how long ago it was. */
    while (face > 1 &&
        face_at (couple, couple->faces->len - 1)->face.time -
                face_at (couple, face - 1)->face.time <
            age)
      face--;
    sample.frame = face > 0 ? face_at (couple, face - 1)->face.frame : 0;
    sample.view = view;
    add_sample (couple, &sample);
  }
}

static gint
compare_face_frames (gconstpointer a, gconstpointer b)
{
  return FC_COMPARE (
      ((const FcCoupleFace *) a)->face.frame, ((const FcCoupleFace *) b)->face.frame);
}

void
fc_couple_absorb (FcCouple *couple, const FcCouple *other, const FcRig *rig)
{
  FcView view = other->mono[FC_VIEW_LEFT] ? FC_VIEW_LEFT : FC_VIEW_RIGHT;
  guint n_kept = 0;

  g_array_append_vals (couple->faces, other->faces->data, other->faces->len);
  g_array_sort (couple->faces, compare_face_frames);
  for (guint i = 0; i < couple->faces->len; i++) {
    FcCoupleFace *next = face_at (couple, i), *last = face_at (couple, n_kept ? n_kept - 1 : 0);
    if (n_kept == 0 || last->face.frame != next->face.frame) {
      *face_at (couple, n_kept++) = *next;
      continue;
    }
    for (int v = 0; v < FC_N_VIEWS; v++)
      if (!fc_face_in_view (&last->face, v))
        last->face.boxes[v] = next->face.boxes[v];
    if (fc_face_is_paired (&last->face))
      measure (last, rig);
  }
  g_array_set_size (couple->faces, n_kept);
  for (guint i = 0; other->has_new_samples && i < other->gathered->samples->len; i++)
    add_sample (couple, fc_track_sample (other->gathered, i));
  couple->mono[view] = other->mono[view];
  couple->joined[view] = other->joined[view];
}

static gint
compare_sample_frames (gconstpointer a, gconstpointer b)
{
  return FC_COMPARE (((const FcSample *) a)->frame, ((const FcSample *) b)->frame);
}

static void
add_bridged_faces (FcTrack *piece, const FcCouple *couple, const FcRig *rig)
{
  guint before = G_MAXUINT, after = 0, count = couple->faces->len;

  for (guint i = 0; i < count; i++) {
    while (after < count && (after < i || !fc_face_is_paired (&face_at (couple, after)->face)))
      after++;
    before = after == i ? i : before;
    guint nearest =
        before == G_MAXUINT || (after < count && after - i < i - before) ? after : before;
    FcPoint shift = nearest < count ? face_at (couple, nearest)->shift : couple->shift;
    FcFace face =
        couple->n_paired ? bridged (face_at (couple, i), rig, shift) : face_at (couple, i)->face;
    g_array_append_val (piece->faces, face);
  }
}

FcTrack *
fc_couple_take_piece (FcCouple *couple, const FcRig *rig)
{
  FcTrack *piece = NULL;

  if (couple->faces->len > 0 && couple->gathered->samples->len > 0 &&
      (couple->n_paired > 0 || 3 * couple->n_excused >= couple->n_alone)) {
    piece = fc_track_copy (couple->gathered);
    piece->id = couple->id;
    piece->previous = couple->previous;
    piece->is_stereo = TRUE;
    piece->end = couple->end;
    g_array_sort (piece->samples, compare_sample_frames);
    add_bridged_faces (piece, couple, rig);
  }
  g_array_set_size (couple->faces, 0);
  couple->has_new_samples = FALSE;
  return piece;
}
