/* What must hold of the tracker on any programme: random ones, with cuts, skips and changes of
 * rate. It is here, not in unit/, because its faces come through a decoder. */
#include "../unit/unit.h"
#include "run.h"

#define N_FRAMES 120

/* Runs of one to thirty frames from anywhere in the @rushes. */
static GPtrArray *
track_programme (const GPtrArray *rushes, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree char *line =
      g_strdup_printf ("facedetect-track samples=%u detect-interval=%u", 1 + seed, seed % 2 * 9);
  g_autoptr (GstHarness) harness = harness_new (line);
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) fc_record_unref);
  GstClockTime time = 0, duration = 0;

  gst_harness_set_src_caps_str (harness, SCENE_CAPS ",framerate=0/1");
  for (guint i = 0, rush = 0, left = 0; i < N_FRAMES; i++, rush++, left--, time += duration) {
    if (left == 0) {
      left = 1 + below (random, 30);
      rush = below (random, rushes->len);
      duration = (GstClockTime[]){ 1, 8, 40, 40, 900 }[below (random, 5)] * GST_MSECOND;
      time += below (random, 6) == 0 ? 5 * GST_SECOND : 0;
    }
    GstBuffer *frame = gst_buffer_copy (rushes->pdata[rush % rushes->len]);
    GST_BUFFER_PTS (frame) = time;
    GST_BUFFER_DURATION (frame) = duration;
    g_assert_cmpint (gst_harness_push (harness, frame), ==, GST_FLOW_OK);
  }
  gst_harness_push_event (harness, gst_event_new_eos ());
  for (guint i = 0; i < N_FRAMES; i++) {
    g_autoptr (GstBuffer) frame = gst_harness_pull (harness);
    g_ptr_array_add (records, fc_record_ref (gst_buffer_get_face_record (frame)));
  }
  return records;
}

static void
assert_was_sighted (const FcRecord *record, guint64 track, const FcFace *face)
{
  FcBox box = fc_face_box (face);
  guint n_found = 0;

  g_assert_cmpint (face->time, ==, record->time);
  g_assert_cmpfloat_with_epsilon (
      fc_box_area (fc_box_intersect (box, record->view)), fc_box_area (box), 0.1);
  for (guint i = 0; i < record->sightings->len; i++)
    n_found += fc_record_sighting (record, i)->track == track &&
        fc_box_overlap (fc_face_box (&fc_record_sighting (record, i)->face), box) > 0.99F;
  g_assert_cmpuint (n_found, ==, 1);
}

static void
assert_sound (const GPtrArray *records, guint max_samples)
{
  guint n_sightings = 0, n_faces = 0, n_tracks = 0;

  for (guint frame = 0; frame < records->len; frame++) {
    const FcRecord *record = records->pdata[frame];
    g_assert_cmpint (record->frame, ==, frame);
    g_assert_cmpint (record->is_last, ==, frame + 1 == records->len);
    n_sightings += record->sightings->len;
    for (guint i = 0; i < record->ended->len; i++) {
      const FcTrack *track = record->ended->pdata[i];
      gint64 first = frame + 1 - track->faces->len;
      g_assert_cmpuint (track->serial, ==, ++n_tracks);
      g_assert_true (track->samples->len >= 1 && track->samples->len <= max_samples);
      g_assert_cmpint (fc_track_sample (track, 0)->frame, >=, first);
      for (guint j = 0; j < track->faces->len; j++, n_faces++)
        assert_was_sighted (records->pdata[first + j], track->id, fc_track_face (track, j));
    }
  }
  g_assert_cmpuint (n_tracks, >, 1);
  g_assert_cmpuint (n_faces, ==, n_sightings);
}

static Run *
shoot_rushes (void)
{
  return run_well (run_new ("concat name=c" OUT FILM "scene=cuts ! c. " FILM
                            "scene=cross backdrop=5 ! c. " FILM "scene=empty ! c.",
      30, 60, 5));
}

static void
every_face_is_in_one_unbroken_track (void)
{
  g_autoptr (Run) rushes = shoot_rushes ();

  for (guint seed = 0; seed < 5; seed++) {
    g_autoptr (GPtrArray) records = track_programme (rushes->frames, seed);
    assert_sound (records, 1 + seed);
  }
}

static void
the_same_frames_give_the_same_faces (void)
{
  g_autoptr (Run) rushes = shoot_rushes ();
  g_autoptr (GPtrArray) first = track_programme (rushes->frames, 6);
  g_autoptr (GPtrArray) second = track_programme (rushes->frames, 6);

  for (guint frame = 0; frame < N_FRAMES; frame++) {
    const FcRecord *record = first->pdata[frame], *again = second->pdata[frame];
    g_assert_cmpuint (record->sightings->len, ==, again->sightings->len);
    for (guint i = 0; i < record->sightings->len; i++)
      assert_was_sighted (
          again, fc_record_sighting (record, i)->track, &fc_record_sighting (record, i)->face);
  }
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (every_face_is_in_one_unbroken_track),
    TEST (the_same_frames_give_the_same_faces),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
