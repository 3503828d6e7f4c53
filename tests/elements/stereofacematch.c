#include "run.h"

#include <gst/video/video.h>

#define DISPARITY_PX 12
#define SHIFTED "shift=" G_STRINGIFY (DISPARITY_PX) " "
#define MATCH "stereofacematch name=s" CLUSTERED
#define LEFT " ! facedetect-track ! s.left "
#define RIGHT " ! facedetect-track ! s.right "

/* Whether the tracks have @n_faces in all, of which @n_paired are in both views. */
static void
assert_faces (const Run *run, guint n_faces, guint n_paired)
{
  g_autoptr (GPtrArray) tracks = run_tracks (run);
  guint found = 0, paired = 0;

  for (guint i = 0; i < tracks->len; i++) {
    const FcTrack *track = tracks->pdata[i];
    found += track->faces->len;
    for (guint j = 0; j < track->faces->len; j++)
      paired += fc_face_is_paired (fc_track_face (track, j));
  }
  g_assert_cmpuint (found, ==, n_faces);
  g_assert_cmpuint (paired, ==, n_paired);
}

static void
assert_disparity (const Run *run, const char *scene, guint first_frame, float disparity_px)
{
  for (guint i = 0; i < run->frames->len; i++) {
    const GstFaceBoxesMeta *boxes = run_boxes (run, i);
    assert_scene (boxes, scene, (first_frame + i) * SCENE_FRAME);
    for (guint j = 0; j < boxes->n_boxes; j++)
      g_assert_cmpfloat_with_epsilon (boxes->boxes[j].disparity, disparity_px, 4);
  }
}

static void
two_views_of_a_face_are_one_track (void)
{
  g_autoptr (Run) run = run_well (run_new (MATCH FILM LEFT FILM SHIFTED RIGHT, 20, 20));
  g_autoptr (GPtrArray) tracks = run_tracks (run);

  assert_disparity (run, "duo", 0, DISPARITY_PX);
  assert_faces (run, 40, 40);
  g_assert_cmpuint (tracks->len, ==, 2);
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
regions_name_the_joined_tracks (void)
{
  g_autoptr (Run) run =
      run_well (run_new (MATCH FILM "scene=late" LEFT FILM SHIFTED RIGHT, 30, 30));
  GstBuffer *frame = run->frames->pdata[29];

  g_assert_cmpuint (
      gst_buffer_get_n_meta (frame, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), ==, 2);
  for (int i = 0; i < 2; i++) {
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id (frame, i);
    int track = 0;
    gst_structure_get_int (
        gst_video_region_of_interest_meta_get_param (region, "object_id"), "id", &track);
    g_assert_cmpuint (track, ==, run_boxes (run, 29)->boxes[i].track);
  }
}

static void
disparity_may_be_negative (void)
{
  g_autoptr (Run) run = run_well (run_new (MATCH FILM SHIFTED LEFT FILM RIGHT, 8, 8));
  g_assert_cmpfloat_with_epsilon (run_boxes (run, 4)->boxes[0].disparity, -DISPARITY_PX, 4);
}

static void
a_face_in_one_view_only_is_rejected (void)
{
  g_autoptr (Run) run =
      run_well (run_new (MATCH FILM "scene=solo" LEFT FILM SHIFTED RIGHT, 20, 20));
  assert_faces (run, 20, 20);
}

static void
one_view_bridges_a_gap_in_the_other (void)
{
  g_autoptr (Run) run =
      run_well (run_new (MATCH FILM "scene=late" LEFT FILM SHIFTED RIGHT, 50, 50));
  assert_faces (run, 100, 100);
}

static void
packed_views_come_from_one_source (void)
{
  g_autoptr (Run) run = run_new (MATCH FILM
      "! c.sink_0 " FILM SHIFTED "! c.sink_1 compositor name=c sink_1::xpos=320 ! tee name=t "
      "t. ! facedetect-track stereo-layout=side-by-side ! s.left "
      "t. ! facedetect-track stereo-layout=side-by-side view=right ! s.right",
      -1, -1);

  run_pause (run);
  run_seek (run, GST_SEEK_FLAG_FLUSH, 50, 70);
  g_assert_cmpuint (run_well (run)->frames->len, ==, 20);
  g_assert_cmpfloat_with_epsilon (run_boxes (run, 10)->boxes[0].disparity, DISPARITY_PX, 4);
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
a_view_that_ends_early_leaves_the_others_faces (void)
{
  /* Longer than the right view may run ahead. */
  for (int n_left = 10; n_left <= 300; n_left += 290) {
    g_autoptr (Run) run = run_well (run_new (
        MATCH FILM "scene=solo" LEFT FILM "scene=solo " SHIFTED RIGHT, n_left, 310 - n_left));
    assert_faces (run, 300, 10);
    run_assert_one_warning (
        run, n_left == 10 ? "left view stalls or ends early" : "right view stalls or ends early");
    g_assert_cmpuint (run_result (run, "people"), ==, 1);
  }
}

static gboolean
start_late (GstBuffer *buffer, guint index)
{
  return index >= 20;
}

static void
a_view_that_starts_late_leaves_the_others_faces (void)
{
  static const char *const views[] = { "left", "right" };

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++) {
    g_autoptr (Run) run =
        run_new (MATCH FILM "name=left" LEFT FILM "name=right " SHIFTED RIGHT, 40, 40);
    g_autofree char *cause = g_strconcat (views[i], " view starts late", NULL);
    run_edit (run, views[i], start_late);
    assert_faces (run_well (run), 80, 40);
    run_assert_one_warning (run, cause);
  }
}

static void
an_empty_right_view_leaves_the_left_faces (void)
{
  g_autoptr (Run) run = run_well (run_new (MATCH FILM LEFT FILM RIGHT, 10, 0));
  assert_faces (run, 20, 0);
  run_assert_one_warning (run, "right view");
}

static void
an_empty_left_view_is_an_error (void)
{
  g_autoptr (Run) run = run_new (MATCH FILM LEFT FILM RIGHT, 0, 10);
  run_to_error (run, "before any video frame");
}

static void
views_of_unequal_size_are_paired (void)
{
  g_autoptr (Run) run = run_well (
      run_new (MATCH FILM LEFT FILM SHIFTED "! videoscale ! video/x-raw,width=640,height=360" RIGHT,
          10, 10));
  assert_disparity (run, "duo", 0, DISPARITY_PX);
  run_assert_one_warning (run, "differ in size");
}

static void
views_of_unequal_rate_are_paired (void)
{
  g_autoptr (Run) faster =
      run_well (run_new (MATCH FILM LEFT "videotestsrc " SCENE_AT ("50/1") SHIFTED RIGHT, 20, 40));
  g_autoptr (Run) slower =
      run_well (run_new (MATCH FILM LEFT "videotestsrc " SCENE_AT ("10/1") SHIFTED RIGHT, 20, 8));

  assert_faces (faster, 40, 40);
  run_assert_one_warning (faster, "differ in frame rate");
  assert_faces (slower, 40, 40);
  run_assert_one_warning (slower, "differ in frame rate");
}

static void
an_unlinked_pad_is_named (void)
{
  g_autoptr (Run) no_right = run_new (MATCH FILM LEFT, 3);
  g_autoptr (Run) no_left = run_new (MATCH FILM RIGHT, 3);

  run_to_error (no_right, "\"right\" is not linked");
  run_to_error (no_left, "\"left\" is not linked");
}

static void
a_view_without_metas_names_the_missing_element (void)
{
  g_autoptr (Run) run = run_new (MATCH FILM LEFT FILM "! s.right", 3, 3);
  run_to_error (run, "facedetect-track");
}

static void
unrelated_videos_are_an_error (void)
{
  for (int n_frames = 10; n_frames >= -1; n_frames -= 11) { /* short, and without end */
    g_autoptr (Run) run = run_new (
        MATCH FILM "scene=solo" LEFT FILM "scene=empty backdrop=7" RIGHT, n_frames, n_frames);
    run_to_error (run, "unrelated");
    g_autoptr (GPtrArray) results = run_posted (run, "facecluster-result");
    g_assert_cmpuint (results->len, ==, 0);
  }
}

static void
seeks_move_both_views (void)
{
  g_autoptr (Run) run =
      run_new (MATCH FILM "scene=cuts" LEFT FILM "scene=cuts " SHIFTED RIGHT, -1, -1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  run_until (run, GST_MESSAGE_ASYNC_DONE);
  for (int i = 0; i < 10; i++) {
    run_seek (run, GST_SEEK_FLAG_FLUSH, g_rand_int_range (random, 0, 1000), G_MAXINT32);
    g_usleep (g_rand_int_range (random, 0, 50000));
  }
  for (guint first = 60; first > 0; first -= 30) { /* the second comes after EOS */
    run_seek (run, GST_SEEK_FLAG_FLUSH, first, first + 30);
    g_assert_cmpuint (run_well (run)->frames->len, ==, 30);
    assert_disparity (run, "cuts", first, DISPARITY_PX);
    g_assert_cmpuint (run_result (run, "people"), ==, 2);
  }
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
it_is_reused_after_null (void)
{
  g_autoptr (Run) run = run_new (MATCH FILM LEFT FILM SHIFTED RIGHT, 20, 20);

  run_pause (run);
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  g_ptr_array_set_size (run->frames, 0);
  assert_faces (run_well (run), 40, 40);
}

static void
live_views_are_paired (void)
{
  g_autoptr (Run) run = run_well (run_new (MATCH CAMERA LEFT CAMERA SHIFTED RIGHT, 40, 40));
  guint n_paired = 0;

  g_assert_cmpuint (run->frames->len, ==, 40);
  for (guint i = 0; i < run->frames->len; i++)
    n_paired += run_boxes (run, i)->n_boxes > 0 && !isnan (run_boxes (run, i)->boxes[0].disparity);
  /* A busy machine may keep one view late for a while, and live frames do not wait. */
  g_assert_cmpuint (n_paired, >, 0);
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
}

static gboolean
stall (GstBuffer *buffer, guint index)
{
  return index < 5;
}

static void
a_live_view_that_stalls_does_not_hold_up_the_other (void)
{
  g_autoptr (Run) run = run_new (MATCH CAMERA LEFT CAMERA "name=right " SHIFTED RIGHT, 40, -1);

  run_edit (run, "right", stall);
  g_assert_cmpuint (run_well (run)->frames->len, ==, 40);
  run_assert_one_warning (run, "right view");
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (two_views_of_a_face_are_one_track),
    TEST (regions_name_the_joined_tracks),
    TEST (disparity_may_be_negative),
    TEST (a_face_in_one_view_only_is_rejected),
    TEST (one_view_bridges_a_gap_in_the_other),
    TEST (packed_views_come_from_one_source),
    TEST (a_view_that_ends_early_leaves_the_others_faces),
    TEST (a_view_that_starts_late_leaves_the_others_faces),
    TEST (an_empty_right_view_leaves_the_left_faces),
    TEST (an_empty_left_view_is_an_error),
    TEST (views_of_unequal_size_are_paired),
    TEST (views_of_unequal_rate_are_paired),
    TEST (an_unlinked_pad_is_named),
    TEST (a_view_without_metas_names_the_missing_element),
    TEST (unrelated_videos_are_an_error),
    TEST (seeks_move_both_views),
    TEST (it_is_reused_after_null),
    TEST (live_views_are_paired),
    TEST (a_live_view_that_stalls_does_not_hold_up_the_other),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
