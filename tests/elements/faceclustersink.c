#include "run.h"

#include <gst/video/video.h>
#include <json-glib/json-glib.h>

#define TWO_SHOTS (2 * SCENE_SHOT_FRAMES)

/* The values at a JSONPath in the cast that a run without a location posted, as JSON. */
static char *
query_cast (const Run *run, const char *path)
{
  g_autoptr (GPtrArray) results = run_posted (run, "facecluster-result");
  g_assert_cmpuint (results->len, ==, 1);
  g_autoptr (JsonNode) cast =
      json_from_string (gst_structure_get_string (results->pdata[0], "cast"), NULL);
  g_autoptr (JsonNode) found = json_path_query (path, cast, NULL);
  return json_to_string (found, FALSE);
}

static void
assert_cast_has (const Run *run, const char *path, const char *expected)
{
  g_autofree char *found = query_cast (run, path);
  g_assert_cmpstr (found, ==, expected);
}

static char *
read_report (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, "film.cast", name, NULL);
  char *text = NULL;
  g_file_get_contents (path, &text, NULL, NULL);
  return g_steal_pointer (&text);
}

static void
people_who_come_back_are_known_again (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "scene=cuts ! facedetect-track" CLUSTERED, 2 * TWO_SHOTS));

  g_assert_cmpuint (run_result (run, "people"), ==, 2);
  g_assert_cmpuint (run_result (run, "tracks"), ==, 4);
  assert_cast_has (run, "$.sources[0].frames", "[60]");
  assert_cast_has (run, "$.sources[0].complete", "[true]");
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
the_cast_exists_at_eos (void)
{
  g_autoptr (Scratch) folder = scratch_new ();
  g_autoptr (Run) run = run_well (
      run_new (FILM "! facedetect-track" CLUSTERED "location=\"%s/film.cast\"", 10, folder));
  g_autofree char *faces = read_report (folder, "faces.csv");
  g_auto (GStrv) rows = g_strsplit (g_strchomp (faces), "\n", -1);

  g_assert_cmpuint (g_strv_length (rows), ==, 1 + 2 * 10);
}

static void
boxes_are_stored_as_the_sink_sees_them (void)
{
  g_autoptr (Scratch) folder = scratch_new ();
  g_autoptr (Run) run = run_well (run_new (FILM
      "scene=solo ! facedetect-track ! videoscale ! video/x-raw,width=960,height=540" CLUSTERED
      "location=\"%s/film.cast\"",
      1, folder));
  g_autofree char *faces = read_report (folder, "faces.csv");
  g_auto (GStrv) cells = g_strsplit (strchr (faces, '\n'), ",", -1);

  assert_scene (run_boxes (run, 0), "solo", 0);
  g_assert_cmpfloat_with_epsilon (
      g_ascii_strtod (cells[3], NULL), run_boxes (run, 0)->boxes[0].x, 1);
}

static void
no_faces_is_an_empty_cast (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "scene=empty ! facedetect-track ! faceclustersink name=out", 3));
  g_assert_cmpuint (run_result (run, "people"), ==, 0);
}

static void
no_metas_is_an_error_and_no_cast (void)
{
  static const char *const ways[] = { "identity", "facedetect-track ! compositor" };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++) {
    g_autoptr (Scratch) folder = scratch_new ();
    g_autoptr (Run) run = run_new (
        FILM "! %s ! faceclustersink name=out location=\"%s/film.cast\"", 3, ways[i], folder);
    run_to_error (run, "Put facedetect-track upstream");
    gst_element_set_state (run->pipeline, GST_STATE_NULL);
    g_assert_null (read_report (folder, "cast.db"));
  }
}

static void
no_frames_is_an_error (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track" CLUSTERED, 0);
  run_to_error (run, "before any video frame");
}

static void
an_unusable_location_fails_before_any_frame (void)
{
  g_autoptr (Run) run =
      run_new (FILM "! facedetect-track" CLUSTERED "location=/dev/null/film.cast", 3);
  run_to_error (run, "/dev/null");
  g_assert_cmpuint (run->frames->len, ==, 0);
}

static void
repeated_frames_count_once (void)
{
  g_autoptr (Run) run = run_well (
      run_new (FILM "! facedetect-track ! videorate ! video/x-raw,framerate=75/1" CLUSTERED, 10));
  g_assert_cmpuint (run_result (run, "tracks"), ==, 2);
}

static gboolean
drop_end_of_first_shot (GstBuffer *buffer, guint index)
{
  return index != SCENE_SHOT_FRAMES - 1;
}

static void
tracks_lost_on_the_way_are_reported (void)
{
  g_autoptr (Run) run =
      run_new (FILM "scene=cuts ! facedetect-track name=detect" CLUSTERED, TWO_SHOTS);
  run_edit (run, "detect", drop_end_of_first_shot);
  run_assert_one_warning (run_well (run), "Frames were dropped");
}

static void
stopping_without_eos_keeps_what_was_seen (void)
{
  g_autoptr (Scratch) folder = scratch_new ();
  g_autoptr (Run) run = run_new (FILM "scene=cuts ! facedetect-track" CLUSTERED
                                      "snapshot-interval=1000 location=\"%s/film.cast\"",
      -1, folder);

  run_until (run, GST_MESSAGE_ELEMENT);
  gst_element_set_state (run->pipeline, GST_STATE_NULL);
  g_autofree char *cast = read_report (folder, "cast.json");
  g_assert_nonnull (strstr (cast, "people/1.jpg"));
}

static void
a_live_run_says_who_each_track_is (void)
{
  if (skip_without_models ())
    return;
  g_autoptr (Run) run =
      run_well (run_new (CAMERA "scene=cuts ! facedetect-track" CLUSTERED "snapshot-interval=1",
          3 * SCENE_SHOT_FRAMES));
  g_autoptr (GPtrArray) appearances = run_posted (run, "facecluster-appearance");
  guint people[3];

  g_assert_cmpuint (appearances->len, ==, 3);
  for (guint i = 0; i < 3; i++) {
    gboolean is_new;
    double start, end;
    g_assert_true (gst_structure_get (appearances->pdata[i], "person", G_TYPE_UINT, &people[i],
        "new", G_TYPE_BOOLEAN, &is_new, "start", G_TYPE_DOUBLE, &start, "end", G_TYPE_DOUBLE, &end,
        NULL));
    g_assert_cmpint (is_new, ==, i < 2);
    g_assert_cmpfloat_with_epsilon (end - start, 0.6, 0.1);
  }
  g_assert_cmpuint (people[0], !=, people[1]);
  g_assert_cmpuint (people[0], ==, people[2]);
}

/* Midnight comes ten frames in. */
static gboolean
add_clocks (GstBuffer *buffer, guint index)
{
  g_autoptr (GstCaps) ntp = gst_caps_new_empty_simple ("timestamp/x-ntp");
  const guint64 new_year_2020 = G_GUINT64_CONSTANT (3786825600) * GST_SECOND;
  GstVideoTimeCodeMeta *meta =
      gst_buffer_add_video_time_code_meta_full (buffer, 25, 1, NULL, 0, 23, 59, 59, 15, 0);

  gst_video_time_code_add_frames (&meta->tc, index);
  if (index == 0)
    gst_buffer_add_reference_timestamp_meta (buffer, ntp, new_year_2020, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static void
timecode_and_wall_clock_reach_the_cast (void)
{
  g_autoptr (Run) run =
      run_new (FILM "name=source scene=cuts ! facedetect-track" CLUSTERED, TWO_SHOTS - 1);

  run_edit (run, "source", add_clocks);
  run_well (run);
  assert_cast_has (run, "$.people[*].appearances[0].timecode", "[\"23:59:59:15\",\"00:00:00:05\"]");
  g_autofree char *clocks = query_cast (run, "$.people[1].appearances[0].wall_clock");
  g_assert_true (g_str_has_prefix (clocks, "[\"2020-01-01T00:00:00.6"));
}

static void
a_live_source_without_a_clock_gets_the_time_of_day (void)
{
  g_autoptr (GDateTime) before = g_date_time_new_now_utc ();
  g_autoptr (Run) run = run_well (run_new (CAMERA "scene=solo ! facedetect-track" CLUSTERED, 8));
  g_autofree char *found = query_cast (run, "$.people[0].appearances[0].wall_clock");
  g_autoptr (GDateTime) seen =
      g_date_time_new_from_iso8601 (g_strstrip (g_strdelimit (found, "[\"]", ' ')), NULL);
  g_autoptr (GDateTime) after = g_date_time_new_now_utc ();

  g_assert_cmpint (g_date_time_difference (seen, before), >, -G_TIME_SPAN_SECOND);
  g_assert_cmpint (g_date_time_difference (after, seen), >, 0);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (people_who_come_back_are_known_again),
    TEST (the_cast_exists_at_eos),
    TEST (boxes_are_stored_as_the_sink_sees_them),
    TEST (no_faces_is_an_empty_cast),
    TEST (no_metas_is_an_error_and_no_cast),
    TEST (no_frames_is_an_error),
    TEST (an_unusable_location_fails_before_any_frame),
    TEST (repeated_frames_count_once),
    TEST (tracks_lost_on_the_way_are_reported),
    TEST (stopping_without_eos_keeps_what_was_seen),
    TEST (a_live_run_says_who_each_track_is),
    TEST (timecode_and_wall_clock_reach_the_cast),
    TEST (a_live_source_without_a_clock_gets_the_time_of_day),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
