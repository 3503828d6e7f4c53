/* facetrackoverlay in a stream. tests/test_overlay.py judges its pictures more closely. */
#include "run.h"

#define COVER_LEVEL 0x30

static gboolean
is_covered (const Run *run, guint index, const char *scene, int person)
{
  GstBuffer *frame = run->frames->pdata[index];
  guint8 bgr[3];
  FcPoint centre;

  g_assert_true (scene_locate (scene, person, GST_BUFFER_PTS (frame), &centre));
  gst_buffer_extract (frame, 3 * ((gsize) centre.y * SCENE_WIDTH + (gsize) centre.x), bgr, 3);
  return bgr[0] == COVER_LEVEL && bgr[1] == COVER_LEVEL && bgr[2] == COVER_LEVEL;
}

static void
assert_all_covered (const Run *run, guint n_frames)
{
  g_assert_cmpuint (run->frames->len, ==, n_frames);
  for (guint i = 0; i < n_frames; i++)
    for (int person = 0; person < SCENE_PEOPLE; person++)
      g_assert_true (is_covered (run, i, "duo", person));
}

static void
every_face_is_hidden_after_each_seek (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track ! facetrackoverlay hide=all" OUT, -1);

  run_pause (run);
  for (guint first = 100; first > 0; first /= 10) {
    run_seek (run, GST_SEEK_FLAG_FLUSH, first, first + 20);
    assert_all_covered (run_well (run), 20);
  }
}

static void
it_prerolls_behind_a_tee (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "! tee name=t ! queue max-size-buffers=2 ! fakesink "
                              "t. ! queue ! facedetect-track ! facetrackoverlay hide=all" OUT,
          40));
  assert_all_covered (run, 40);
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
only_the_chosen_person_is_hidden (void)
{
  if (skip_without_models ())
    return;
  g_autoptr (Scratch) folder = scratch_new ();
  run_free (run_well (run_new (
      FILM "! facedetect-track" CLUSTERED "source-name=film location=\"%s/c\"", 20, folder)));
  g_autoptr (Run) run =
      run_well (run_new (FILM "! facedetect-track ! facetrackoverlay hide=chosen "
                              "people=1 draw=labels source-name=film cast=\"%s/c\"" OUT,
          20, folder));

  for (guint i = 0; i < 20; i++) {
    g_assert_cmpint (is_covered (run, i, "duo", 0), ==, is_covered (run, 0, "duo", 0));
    g_assert_cmpint (is_covered (run, i, "duo", 0), !=, is_covered (run, i, "duo", 1));
  }
}

static void
it_paints_on_any_kind_of_format (void)
{
  static const char *const formats[] = { "I420", "NV12", "YUY2", "P010_10LE", "v210", "GRAY8" };
  static const char *const ways[] = { "draw=labels", "hide=all cover=mosaic margin=4" };

  for (gsize i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (ways); i++) {
    const char *format = formats[i / G_N_ELEMENTS (ways)];
    const char *line =
        FILM "! videoconvert ! videoscale ! video/x-raw,format=%s,width=317,height=179 ! "
             "facedetect-track ! %s %s" OUT;
    g_autoptr (Run) plain = run_well (run_new (line, 1, format, "identity", ""));
    g_autoptr (Run) painted =
        run_well (run_new (line, 1, format, "facetrackoverlay", ways[i % G_N_ELEMENTS (ways)]));
    GstMapInfo before;

    gst_buffer_map (plain->frames->pdata[0], &before, GST_MAP_READ);
    g_assert_cmpint (
        gst_buffer_memcmp (painted->frames->pdata[0], 0, before.data, before.size), !=, 0);
    gst_buffer_unmap (plain->frames->pdata[0], &before);
  }
}

static void
hiding_without_boxes_is_an_error_before_any_frame (void)
{
  g_autoptr (Run) run = run_new (FILM "! facetrackoverlay hide=all" OUT, 5);
  run_to_error (run, "Put facedetect-track upstream");
  g_assert_cmpuint (run->frames->len, ==, 0);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (every_face_is_hidden_after_each_seek),
    TEST (it_prerolls_behind_a_tee),
    TEST (only_the_chosen_person_is_hidden),
    TEST (it_paints_on_any_kind_of_format),
    TEST (hiding_without_boxes_is_an_error_before_any_frame),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
