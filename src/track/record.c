#include "track/record.h"

#include "base/order.h"

FcRecord *
fc_record_new (void)
{
  return fc_record_copy_frame (&(FcRecord){ 0 });
}

FcRecord *
fc_record_copy_frame (const FcRecord *record)
{
  FcRecord *copy = g_atomic_rc_box_dup (sizeof *record, (FcRecord *) record);
  copy->sightings = fc_array_new (FcSighting);
  copy->ended = fc_track_array_new ();
  return copy;
}

FcRecord *
fc_record_ref (FcRecord *record)
{
  return g_atomic_rc_box_acquire (record);
}

static void
record_clear (gpointer data)
{
  FcRecord *record = data;
  g_array_unref (record->sightings);
  g_ptr_array_unref (record->ended);
}

void
fc_record_unref (FcRecord *record)
{
  g_atomic_rc_box_release_full (record, record_clear);
}
