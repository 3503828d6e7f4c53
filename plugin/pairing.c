#include "pairing.h"

/* A few odd frames at either end are usual, and not worth a warning. */
#define MAX_UNREMARKED_FRAMES 3

typedef struct {
  FcRecord *record;
  FcTime running_time;
} Waiting;

struct GstFacePairing {
  FcStereo *stereo;
  GQueue waiting;  /* Waiting: the right view's */
  FcTime left_end; /* the running time that the left view has covered */
  FcTime right_end;
  guint n_missing[FC_N_VIEWS], n_paired; /* moments */
  const char *mismatch;
};

GstFacePairing *
gst_face_pairing_new (const FcRigParams *params)
{
  GstFacePairing *pairing = g_new0 (GstFacePairing, 1);
  pairing->stereo = fc_stereo_new (params);
  gst_face_pairing_flush (pairing);
  return pairing;
}

void
gst_face_pairing_free (GstFacePairing *pairing)
{
  gst_face_pairing_flush (pairing);
  fc_stereo_free (pairing->stereo);
  g_free (pairing);
}

static void
retire_oldest (GstFacePairing *pairing)
{
  Waiting *oldest = g_queue_pop_head (&pairing->waiting);
  fc_stereo_add_ended (pairing->stereo, oldest->record, FC_VIEW_RIGHT);
  fc_record_unref (oldest->record);
  g_free (oldest);
}

void
gst_face_pairing_flush (GstFacePairing *pairing)
{
  while (pairing->waiting.length > 0)
    retire_oldest (pairing);
  pairing->left_end = pairing->right_end = G_MININT64 / 2;
}

void
gst_face_pairing_add_right (GstFacePairing *pairing, FcRecord *record, FcTime running_time)
{
  Waiting waiting = { fc_record_ref (record), running_time };
  g_queue_push_tail (&pairing->waiting, g_memdup2 (&waiting, sizeof waiting));
  pairing->right_end = running_time + record->duration;
}

guint
gst_face_pairing_n_waiting (const GstFacePairing *pairing)
{
  return pairing->waiting.length;
}

/* Two frames are a pair when the right one is showing a third of the way into the left one. A
 * half would fall on the boundary when one rate is twice the other. */
static FcTime
instant (const FcRecord *left, FcTime running_time)
{
  return running_time + left->duration / 3;
}

gboolean
gst_face_pairing_has_reached (
    const GstFacePairing *pairing, const FcRecord *record, FcTime running_time)
{
  return pairing->right_end > instant (record, running_time);
}

static FcRecord *
add_moment (GstFacePairing *pairing, const FcRecord *left, const FcRecord *right, GError **error)
{
  const char *cause = NULL;

  if (left && right) {
    pairing->n_paired++;
    if (left->view.width != right->view.width || left->view.height != right->view.height)
      cause = "The views differ in size; the right one is scaled to the left for matching";
    else if (pairing->n_paired == 2 && ABS (left->duration - right->duration) > left->duration / 20)
      cause = "The views differ in frame rate; each left frame is paired with the right one "
              "showing then";
  } else if (++pairing->n_missing[left ? FC_VIEW_RIGHT : FC_VIEW_LEFT] > MAX_UNREMARKED_FRAMES) {
    static const char *const causes[FC_N_VIEWS][2] = {
      { "The left view starts late; where there is one view, its faces are kept",
          "The left view stalls or ends early; where there is one view, its faces are kept" },
      { "The right view starts late; where there is one view, its faces are kept",
          "The right view stalls or ends early; where there is one view, its faces are kept" },
    };
    cause = causes[left ? FC_VIEW_RIGHT : FC_VIEW_LEFT][pairing->n_paired > 0];
  }
  pairing->mismatch = pairing->mismatch ? pairing->mismatch : cause;
  return fc_stereo_add_moment (pairing->stereo, left, right, error);
}

gboolean
gst_face_pairing_skip_left (GstFacePairing *pairing, GError **error)
{
  const Waiting *oldest = g_queue_peek_head (&pairing->waiting);
  gboolean is_covered = oldest->running_time + oldest->record->duration / 2 < pairing->left_end;
  g_autoptr (FcRecord) moment =
      is_covered ? NULL : add_moment (pairing, NULL, oldest->record, error);

  retire_oldest (pairing);
  return is_covered || moment;
}

FcRecord *
gst_face_pairing_add_left (
    GstFacePairing *pairing, const FcRecord *record, FcTime running_time, GError **error)
{
  FcTime now = instant (record, running_time);
  const Waiting *right;

  /* A frame shows until the next one comes, if that is soon: durations are only nominal. */
  while ((right = g_queue_peek_head (&pairing->waiting))) {
    const Waiting *next = g_queue_peek_nth (&pairing->waiting, 1);
    if (next ? next->running_time > now && right->running_time + 3 * right->record->duration > now
             : right->running_time + right->record->duration > now)
      break;
    /* Only where the left view has a real gap are the right's frames moments of their own. */
    if (running_time - pairing->left_end < 2 * record->duration)
      retire_oldest (pairing);
    else if (!gst_face_pairing_skip_left (pairing, error))
      return NULL;
  }
  if (right && right->running_time > now + record->duration / 2)
    right = NULL;

  FcRecord *moment = add_moment (pairing, record, right ? right->record : NULL, error);
  pairing->left_end = running_time + record->duration;
  fc_stereo_add_ended (pairing->stereo, record, FC_VIEW_LEFT);
  /* Let go of a frame that no later one can pair with now, so that its tracks are not held up. */
  if (right && right->record->ended->len > 0 &&
      right->running_time + right->record->duration <= now + record->duration)
    retire_oldest (pairing);
  return moment;
}

gboolean
gst_face_pairing_collect (
    GstFacePairing *pairing, FcRecord *record, gboolean is_end, GError **error)
{
  while (is_end && pairing->waiting.length > 0)
    if (!gst_face_pairing_skip_left (pairing, error))
      return FALSE;
  if (is_end && !fc_stereo_finish (pairing->stereo, error))
    return FALSE;
  record->is_last = is_end;
  fc_stereo_collect (pairing->stereo, record);
  return TRUE;
}

const char *
gst_face_pairing_mismatch (const GstFacePairing *pairing)
{
  return pairing->mismatch;
}
