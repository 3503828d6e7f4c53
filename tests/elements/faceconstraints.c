#include "run.h"

static guint
count_links (const Run *run, FcLinkKind kind)
{
  g_autoptr (GPtrArray) tracks = run_tracks (run);
  guint count = 0;

  for (guint i = 0; i < tracks->len; i++) {
    const GArray *links = ((const FcTrack *) tracks->pdata[i])->links;
    for (guint j = 0; j < links->len; j++)
      count += g_array_index (links, FcTrackLink, j).kind == kind;
  }
  return count;
}

/* Twelve seconds of two people: each comes in two pieces, and each piece meets the other's. */
static void
links_are_those_asked_for (void)
{
  static const struct {
    const char *links;
    guint n_must, n_cannot;
  } cases[] = { { "all", 2, 2 }, { "must", 2, 0 }, { "cannot", 0, 2 }, { "none", 0, 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Run) run = run_well (run_new (
        "videotestsrc " SCENE_AT ("1/1") "! facedetect-track ! faceconstraints links=%s" OUT, 12,
        cases[i].links));
    g_assert_cmpuint (count_links (run, FC_LINK_MUST), ==, cases[i].n_must);
    g_assert_cmpuint (count_links (run, FC_LINK_CANNOT), ==, cases[i].n_cannot);
  }
}

/* The second person is in the last five frames. */
static void
short_tracks_are_dropped (void)
{
  for (guint least = 5; least <= 6; least++) {
    g_autoptr (Run) run = run_well (run_new (FILM
        "scene=late ! facedetect-track detect-interval=1 ! faceconstraints min-track-length=%u" OUT,
        30, least));
    g_autoptr (GPtrArray) tracks = run_tracks (run);
    gboolean is_kept = FALSE;
    for (guint i = 0; i < tracks->len; i++)
      is_kept |= fc_face_box (fc_track_face (tracks->pdata[i], 0)).x > SCENE_WIDTH / 2.0F;
    g_assert_cmpint (is_kept, ==, least == 5);
  }
}

static void
a_photo_or_a_short_clip_still_gives_its_people (void)
{
  for (int n_frames = 1; n_frames <= 7; n_frames += 3) {
    g_autoptr (Run) run = run_well (run_new (FILM "! facedetect-track" CLUSTERED, n_frames));
    g_assert_cmpuint (run_result (run, "people"), ==, 2);
  }
}

static void
frames_without_metas_name_the_missing_element (void)
{
  g_autoptr (Run) run = run_new (FILM "! faceconstraints" OUT, 1);
  run_to_error (run, "facedetect-track");
}

static void
wrong_corrections_fail_before_any_frame (void)
{
  g_autoptr (Scratch) folder = scratch_new ();
  g_autofree char *path = g_build_filename (folder, "corrections.csv", NULL);
  g_autoptr (Run) run =
      run_new (FILM "! facedetect-track ! faceconstraints corrections=\"%s\"" OUT, 1, path);

  g_assert_true (
      g_file_set_contents (path, "action,source,time,x,y\nswap,a.mp4,1,2,3\n", -1, NULL));
  run_to_error (run, "row 2: action is \"swap\"");
  g_assert_cmpuint (run->frames->len, ==, 0);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (links_are_those_asked_for),
    TEST (short_tracks_are_dropped),
    TEST (a_photo_or_a_short_clip_still_gives_its_people),
    TEST (frames_without_metas_name_the_missing_element),
    TEST (wrong_corrections_fail_before_any_frame),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
