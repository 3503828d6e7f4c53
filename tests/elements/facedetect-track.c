/* What facedetect-track finds, and what becomes of its metas. */
#include "base/bounds.h"
#include "run.h"

#include <gst/video/video.h>

static void
assert_frames (const Run *run, const char *scene, guint count)
{
  g_assert_cmpuint (run->frames->len, ==, count);
  for (guint i = 0; i < count; i++) {
    g_assert_cmpint (run_record (run, i)->frame, ==, i);
    assert_scene (run_boxes (run, i), scene, i * SCENE_FRAME);
  }
}

static void
a_face_has_a_box_from_its_first_frame (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM "scene=late ! facedetect-track" OUT, 60));
  assert_frames (run, "late", 60);
}

static void
frames_without_faces_have_metas_too (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM "scene=empty ! facedetect-track" OUT, 5));
  assert_frames (run, "empty", 5);
}

static void
cuts_end_tracks (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "scene=cuts ! facedetect-track" OUT, 3 * SCENE_SHOT_FRAMES));
  g_autoptr (GPtrArray) tracks = run_tracks (run);

  assert_frames (run, "cuts", 3 * SCENE_SHOT_FRAMES);
  g_assert_cmpuint (tracks->len, ==, 3);
  for (guint i = 0; i < tracks->len; i++) {
    g_assert_cmpuint (
        gst_face_track_get_start (tracks->pdata[i]), ==, i * SCENE_FRAME * SCENE_SHOT_FRAMES);
    g_assert_cmpuint (gst_face_track_get_n_faces (tracks->pdata[i]), ==, SCENE_SHOT_FRAMES);
  }
}

static void
crossing_faces_keep_their_tracks (void)
{
  if (skip_without_models ())
    return;
  g_autoptr (Run) run = run_well (run_new (FILM "scene=cross ! facedetect-track" OUT, 60));

  for (int person = 0; person < SCENE_PEOPLE; person++) {
    FcPoint first, last;
    scene_locate ("cross", person, 0, &first);
    scene_locate ("cross", person, 59 * SCENE_FRAME, &last);
    g_assert_cmpuint (
        box_at (run_boxes (run, 0), first)->track, ==, box_at (run_boxes (run, 59), last)->track);
  }
}

static void
the_haar_detector_finds_the_same_faces (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM "! facedetect-track detector=haar" OUT, 10));
  assert_frames (run, "duo", 10);
}

static void
metas_survive_other_elements (void)
{
  static const char *const ways[] = { "queue", "tee name=t ! queue ! fakesink t. ! queue",
    "videoconvert ! video/x-raw,format=NV12", "videoscale ! video/x-raw,width=800,height=90",
    "videoconvert ! videoscale ! video/x-raw,format=I420,width=160,height=90 ! faceconstraints" };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++) {
    g_autoptr (Run) run = run_well (run_new (FILM "! facedetect-track ! %s" OUT, 8, ways[i]));
    g_autoptr (GPtrArray) tracks = run_tracks (run);
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (run_element (run, "out")->sinkpads->data);
    GstVideoInfo info;

    g_assert_true (gst_video_info_from_caps (&info, caps));
    g_assert_cmpuint (run_boxes (run, 0)->width, ==, info.width);
    g_assert_cmpuint (run_boxes (run, 0)->height, ==, info.height);
    assert_frames (run, "duo", 8);
    g_assert_cmpuint (tracks->len, ==, 2);
  }
}

static void
a_crop_or_flip_drops_the_boxes_and_keeps_the_tracks (void)
{
  static const char *const ways[] = { "videocrop left=20", "videoflip video-direction=90r" };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++) {
    g_autoptr (Run) run = run_well (run_new (FILM "! facedetect-track ! %s" OUT, 3, ways[i]));
    g_autoptr (GPtrArray) tracks = run_tracks (run);
    g_assert_null (run_boxes (run, 0));
    g_assert_cmpuint (tracks->len, ==, 2);
  }
}

static GstMemory *first_memory;

static gboolean
note_first_memory (GstBuffer *buffer, guint index)
{
  first_memory = index == 0 ? gst_buffer_get_memory (buffer, 0) : first_memory;
  return TRUE;
}

static void
frames_are_neither_converted_nor_copied (void)
{
  g_autoptr (Run) run = run_new (FILM
      "! videoconvert name=source ! video/x-raw,format=NV12 ! "
      "tee name=t ! queue ! fakesink async=false t. ! facedetect-track ! faceconstraints" OUT,
      3);

  run_edit (run, "source", note_first_memory);
  run_well (run);
  g_assert_true (gst_buffer_peek_memory (run->frames->pdata[0], 0) == first_memory);
  gst_memory_unref (first_memory);
}

static void
faces_are_exported_as_regions (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM "! facedetect-track" OUT, 2));
  const GstFaceBoxesMeta *boxes = run_boxes (run, 1);

  g_assert_cmpuint (
      gst_buffer_get_n_meta (run->frames->pdata[1], GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), ==,
      2);
  for (int i = 0; i < 2; i++) {
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id (run->frames->pdata[1], i);
    double x_min, y_max, confidence;
    int track;

    g_assert_cmpstr (g_quark_to_string (region->roi_type), ==, "face");
    g_assert_true (gst_structure_get (
        gst_video_region_of_interest_meta_get_param (region, "detection"), "x_min", G_TYPE_DOUBLE,
        &x_min, "y_max", G_TYPE_DOUBLE, &y_max, "confidence", G_TYPE_DOUBLE, &confidence, NULL));
    g_assert_true (gst_structure_get_int (
        gst_video_region_of_interest_meta_get_param (region, "object_id"), "id", &track));
    g_assert_cmpuint (track, ==,
        box_at (boxes, fc_box_centre ((FcBox){ region->x, region->y, region->w, region->h }))
            ->track);
    g_assert_cmpfloat_with_epsilon (x_min * SCENE_WIDTH, region->x, 2);
    g_assert_cmpfloat_with_epsilon (y_max * SCENE_HEIGHT, region->y + region->h, 2);
    g_assert_cmpfloat_with_epsilon (confidence, 0.75, 0.25);
  }
}

/* The first person in every third frame, as a detector with an interval would. */
static gboolean
mark_first_person (GstBuffer *buffer, guint index)
{
  FcPoint centre;

  scene_locate ("duo", 0, GST_BUFFER_PTS (buffer), &centre);
  if (index % 3 == 0)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", (guint) centre.x - 25, (guint) centre.y - 30, 50, 60);
  gst_buffer_add_video_region_of_interest_meta (buffer, "car", 205, 74, 50, 60);
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", G_MAXUINT, 5000, 50, G_MAXUINT);
  return TRUE;
}

static void
use_roi_tracks_the_marked_faces_alone (void)
{
  g_autoptr (Run) run = run_new (FILM "name=source ! facedetect-track use-roi=true" OUT, 31);

  run_edit (run, "source", mark_first_person);
  assert_frames (run_well (run), "solo", 31);
  g_autoptr (GPtrArray) tracks = run_tracks (run);
  g_assert_cmpuint (tracks->len, ==, 1);
}

static void
a_mark_in_the_other_view_is_not_tracked (void)
{
  g_autoptr (Run) run = run_new (FILM
      "name=source ! facedetect-track use-roi=true stereo-layout=side-by-side view=right" OUT,
      7);

  run_edit (run, "source", mark_first_person);
  g_autoptr (GPtrArray) tracks = run_tracks (run_well (run));
  g_assert_cmpuint (tracks->len, ==, 0);
}

static gboolean
mark_too_many (GstBuffer *buffer, guint index)
{
  for (guint i = 0; i <= FC_MAX_FACES_PER_FRAME; i++)
    gst_buffer_add_video_region_of_interest_meta (buffer, "face", i % 60 * 5, i / 60 * 5, 4, 4);
  return TRUE;
}

static void
too_many_faces_are_refused (void)
{
  g_autoptr (Run) run = run_new (FILM "name=source ! facedetect-track use-roi=true" OUT, 1);
  run_edit (run, "source", mark_too_many);
  run_to_error (run, "the limit is " G_STRINGIFY (FC_MAX_FACES_PER_FRAME));
}

static void
a_missing_model_is_named (void)
{
  g_autoptr (Run) run =
      run_new (FILM "! facedetect-track detector-model=/nowhere/faces.onnx" OUT, 1);
  run_to_error (run, "/nowhere/faces.onnx");
}

static void
settings_hold_while_it_runs (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track name=detect samples=3" OUT, 1);
  guint samples;

  run_pause (run);
  g_test_expect_message (NULL, G_LOG_LEVEL_WARNING, "*\"samples\" can be changed only*");
  g_object_set (run_element (run, "detect"), "samples", 5, NULL);
  g_test_assert_expected_messages ();
  g_object_get (run_element (run, "detect"), "samples", &samples, NULL);
  g_assert_cmpuint (samples, ==, 3);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (a_face_has_a_box_from_its_first_frame),
    TEST (frames_without_faces_have_metas_too),
    TEST (cuts_end_tracks),
    TEST (crossing_faces_keep_their_tracks),
    TEST (the_haar_detector_finds_the_same_faces),
    TEST (metas_survive_other_elements),
    TEST (a_crop_or_flip_drops_the_boxes_and_keeps_the_tracks),
    TEST (frames_are_neither_converted_nor_copied),
    TEST (faces_are_exported_as_regions),
    TEST (use_roi_tracks_the_marked_faces_alone),
    TEST (a_mark_in_the_other_view_is_not_tracked),
    TEST (too_many_faces_are_refused),
    TEST (a_missing_model_is_named),
    TEST (settings_hold_while_it_runs),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
