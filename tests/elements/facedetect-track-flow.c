/* facedetect-track in a stream that seeks, jumps, changes, stalls or is live. */
#include "run.h"

#include <gst/video/video.h>
#include <malloc.h>
#include <time.h>

static void
assert_times (const Run *run, guint index, guint first_frame, guint count)
{
  for (guint i = 0; i < count; i++)
    g_assert_cmpint (run_record (run, index + i)->time, ==, (first_frame + i) * SCENE_FRAME);
}

static void
a_flushing_seek_gives_stream_times (void)
{
  g_autoptr (Run) run = run_new (FILM "scene=cuts ! facedetect-track" OUT, -1);

  run_pause (run);
  for (guint first = 100; first > 0; first /= 5) { /* the later ones come after EOS */
    run_seek (run, GST_SEEK_FLAG_FLUSH, first, first + 20);
    g_assert_cmpuint (run_well (run)->frames->len, ==, 20);
    assert_times (run, 0, first, 20);
    for (guint i = 0; i < 20; i++)
      assert_scene (run_boxes (run, i), "cuts", (first + i) * SCENE_FRAME);
  }
}

static void
a_storm_of_seeks_ends_well (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track" CLUSTERED, -1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  run_until (run, GST_MESSAGE_ASYNC_DONE);
  for (int i = 0; i < 20; i++) {
    run_seek (run, GST_SEEK_FLAG_FLUSH, g_rand_int_range (random, 0, 1000), G_MAXINT32);
    g_usleep (g_rand_int_range (random, 0, 30000));
  }
  run_seek (run, GST_SEEK_FLAG_FLUSH, 50, 70);
  assert_times (run_well (run), 0, 50, 20);
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
  g_assert_cmpuint (run->warnings->len, ==, 0);
}

static void
segments_follow_each_other_without_a_flush (void)
{
  g_autoptr (Run) run = run_new (FILM "scene=solo ! facedetect-track" OUT, -1);

  run_pause (run);
  run_seek (run, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT, 50, 60);
  run_until (run, GST_MESSAGE_SEGMENT_DONE);
  run_seek (run, GST_SEEK_FLAG_NONE, 10, 20);
  assert_times (run_well (run), 0, 50, 10);
  assert_times (run, 10, 10, 10);
  g_assert_cmpuint (run_boxes (run, 9)->boxes[0].track, ==, run_boxes (run, 0)->boxes[0].track);
  g_assert_cmpuint (run_boxes (run, 9)->boxes[0].track, !=, run_boxes (run, 10)->boxes[0].track);
}

static void
reverse_playback_is_refused (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track" OUT, -1);

  run_pause (run);
  gst_element_seek (run->pipeline, -1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0,
      GST_SEEK_TYPE_SET, GST_SECOND);
  run_to_error (run, "reverse");
}

/* As in MPEG-TS, whose timestamps start far from zero. */
static void
times_are_those_of_the_segment (void)
{
  g_autoptr (Run) source = run_well (run_new (FILM OUT, 1));
  g_autoptr (GstHarness) harness = harness_new ("facedetect-track");
  GstSegment segment;

  gst_harness_set_src_caps_str (harness, SCENE_CAPS ",framerate=25/1");
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 3600 * GST_SECOND;
  segment.time = 7 * GST_SECOND;
  segment.base = 100 * GST_SECOND;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  for (int i = 0; i < 3; i++) { /* the first lies before the segment */
    GstBuffer *frame = gst_buffer_copy (source->frames->pdata[0]);
    GST_BUFFER_PTS (frame) = segment.start - SCENE_FRAME + i * SCENE_FRAME;
    gst_harness_push (harness, frame);
  }
  gst_harness_push_event (harness, gst_event_new_eos ());
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstBuffer) frame = gst_harness_pull (harness);
    g_assert_cmpint (
        gst_buffer_get_face_record (frame)->time, ==, 7 * GST_SECOND + (i - 1) * SCENE_FRAME);
  }
}

static gboolean
jump_ahead (GstBuffer *buffer, guint index)
{
  GST_BUFFER_PTS (buffer) += index >= 10 ? 90000 * SCENE_FRAME : 0;
  return TRUE;
}

static gboolean
wrap (GstBuffer *buffer, guint index)
{
  GST_BUFFER_PTS (buffer) = (index < 10 ? 1000 + index : index - 10) * SCENE_FRAME;
  return TRUE;
}

/* What a decoder makes of a stream whose timestamps step back. */
static gboolean
stand_still (GstBuffer *buffer, guint index)
{
  GST_BUFFER_PTS (buffer) = (index < 18 ? MIN (index, 2) : index - 15) * SCENE_FRAME;
  return TRUE;
}

static gboolean
strip_times (GstBuffer *buffer, guint index)
{
  GST_BUFFER_PTS (buffer) = GST_BUFFER_DURATION (buffer) = GST_CLOCK_TIME_NONE;
  return TRUE;
}

static gboolean
lose_two_frames (GstBuffer *buffer, guint index)
{
  if (index == 12)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
  return index != 10 && index != 11;
}

static void
odd_timestamps_give_right_times (void)
{
  static const struct {
    RunEditFunc edit;
    guint first_frame, eleventh_frame, n_tracks;
  } cases[] = { { jump_ahead, 0, 90010, 2 }, { wrap, 1000, 1010, 2 }, { stand_still, 0, 10, 1 },
    { strip_times, 0, 10, 1 }, { lose_two_frames, 0, 12, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Run) run = run_new (FILM "name=source scene=solo ! facedetect-track" OUT, 22);
    run_edit (run, "source", cases[i].edit);
    g_autoptr (GPtrArray) tracks = run_tracks (run_well (run));
    assert_times (run, 0, cases[i].first_frame, 10);
    assert_times (run, 10, cases[i].eleventh_frame, 10);
    g_assert_cmpuint (tracks->len, ==, cases[i].n_tracks);
  }
}

static void
caps_may_change_in_the_stream (void)
{
  g_autoptr (Run) run = run_well (
      run_new ("concat name=c ! facedetect-track" CLUSTERED FILM "! c. " FILM
               "! videoconvert ! videoscale ! video/x-raw,format=NV12,width=640,height=360 ! c.",
          10, 10));

  g_assert_cmpuint (run->frames->len, ==, 20);
  for (guint i = 0; i < 20; i++) {
    g_assert_cmpuint (run_boxes (run, i)->width, ==, i < 10 ? 320 : 640);
    assert_scene (run_boxes (run, i), "duo", i % 10 * SCENE_FRAME);
  }
  g_assert_cmpuint (run_result (run, "people"), ==, 2);
}

static void
a_pipeline_is_reused_after_null (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track" CLUSTERED, 30);

  run_pause (run); /* the first use is broken off */
  for (int use = 0; use < 2; use++) {
    gst_element_set_state (run->pipeline, GST_STATE_NULL);
    g_ptr_array_set_size (run->frames, 0);
    g_ptr_array_set_size (run->messages, 0);
    assert_times (run_well (run), 0, 0, 30);
    g_assert_cmpint (run_record (run, 0)->frame, ==, 0);
    g_assert_cmpuint (run_boxes (run, 0)->boxes[0].track, ==, 1);
    g_assert_cmpuint (run_result (run, "tracks"), ==, 2);
  }
}

static void
an_unlinked_source_pad_is_an_error (void)
{
  g_autoptr (Run) run = run_new (FILM "! facedetect-track name=out", 1);
  run_until (run, GST_MESSAGE_ERROR);
  g_assert_nonnull (run->error);
}

static void
it_stops_when_downstream_has_had_enough (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "! facedetect-track ! identity eos-after=6" OUT, -1));
  g_assert_cmpuint (run->frames->len, ==, 5);
}

/* The other branch holds fewer frames than the element does, and its sink waits for ours. */
static void
it_prerolls_behind_a_tee (void)
{
  g_autoptr (Run) run = run_new (FILM
      "! tee name=t ! queue max-size-buffers=2 ! fakesink t. ! queue ! facedetect-track" CLUSTERED,
      -1);

  run_until (run, GST_MESSAGE_ASYNC_DONE);
  g_assert_cmpint (gst_element_get_state (run->pipeline, NULL, NULL, GST_CLOCK_TIME_NONE), ==,
      GST_STATE_CHANGE_SUCCESS);
  run_seek (run, GST_SEEK_FLAG_FLUSH, 50, 80);
  assert_times (run_well (run), 0, 50, 30);
}

static void
branches_of_a_tee_may_rejoin (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM "! videoconvert ! tee name=t ! queue ! c. t. ! "
                                                "queue ! facedetect-track ! compositor name=c" OUT,
      40));
  g_assert_cmpuint (run->frames->len, ==, 40);
}

/* As a default queue does with large frames, the other branch holds fewer than the element would.
 */
static void
a_rejoining_branch_with_a_small_queue_is_no_deadlock (void)
{
  g_autoptr (Run) run = run_well (run_new (FILM
      "scene=cuts ! videoconvert ! tee name=t ! queue max-size-buffers=4 ! c. "
      "t. ! queue ! facedetect-track ! identity name=out ! compositor name=c ! fakesink",
      40));

  run_assert_one_warning (run, "max-size-bytes=0");
  g_assert_cmpuint (run->frames->len, ==, 40);
  for (guint i = 0; i < 40; i++)
    assert_scene (run_boxes (run, i), "cuts", i * SCENE_FRAME);
}

static GstClockTime
latency_of (const Run *run)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime latency;
  gboolean is_live;

  g_assert_true (gst_pad_peer_query (run_element (run, "out")->sinkpads->data, query));
  gst_query_parse_latency (query, &is_live, &latency, NULL);
  g_assert_true (is_live);
  return latency;
}

static void
the_latency_covers_the_frames_held (void)
{
  g_autoptr (Run) source = run_well (run_new (FILM OUT, 1));
  g_autoptr (GstHarness) harness = harness_new ("facedetect-track");
  g_autoptr (Run) live = run_well (run_new (CAMERA "! facedetect-track" OUT, 2));
  GstClockTime latency = latency_of (live);

  g_assert_cmpuint (latency, <, GST_SECOND);
  /* With no EOS, only enough frames bring the first one out. */
  gst_harness_set_src_caps_str (harness, SCENE_CAPS ",framerate=25/1");
  for (GstClockTime time = 0; time < latency; time += SCENE_FRAME) {
    GstBuffer *frame = gst_buffer_copy (source->frames->pdata[0]);
    GST_BUFFER_PTS (frame) = time;
    gst_harness_push (harness, frame);
  }
  g_autoptr (GstBuffer) first = gst_harness_pull (harness);
  g_assert_nonnull (first);
}

static __typeof__ (gst_video_meta_map) *plain_map;

static gboolean
map_slowly (GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data, gint *stride,
    GstMapFlags flags)
{
  g_usleep (30000);
  return plain_map (meta, plane, info, data, stride, flags);
}

/* Three frames' time to read each, so that it falls behind on any processor. */
static gboolean
slow_down (GstBuffer *buffer, guint index)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  /* Keeps it out of its pool, where it would slow the source as well. */
  GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_TAG_MEMORY);
  if (!meta)
    meta = gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_BGR, SCENE_WIDTH, SCENE_HEIGHT);
  if (!plain_map)
    plain_map = meta->map;
  meta->map = map_slowly;
  return TRUE;
}

static void
behind_a_live_source_it_says_so_and_drops_nothing (void)
{
  g_autoptr (Run) run = run_new ("videotestsrc is-live=true " SCENE_AT (
                                     "100/1") "name=source scene=empty ! facedetect-track" OUT,
      70);
  guint n_reports = 0;

  run_edit (run, "source", slow_down);
  run_well (run);
  for (guint i = 0; i < run->messages->len; i++) {
    GstMessage *message = run->messages->pdata[i];
    guint64 n_dropped;
    int quality;
    if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_QOS)
      continue;
    gst_message_parse_qos_values (message, NULL, NULL, &quality);
    gst_message_parse_qos_stats (message, NULL, NULL, &n_dropped);
    g_assert_cmpint (quality, <, 1000000);
    g_assert_cmpuint (n_dropped, ==, 0);
    n_reports++;
  }
  g_assert_cmpuint (n_reports, >, 0);
  g_assert_cmpuint (run->frames->len, ==, 70);
}

static void
a_slow_live_source_keeps_its_tracks (void)
{
  g_autoptr (Run) run = run_well (
      run_new ("videotestsrc is-live=true " SCENE_AT ("1/1") "! facedetect-track" OUT, 3));
  g_autoptr (GPtrArray) tracks = run_tracks (run);
  g_assert_cmpuint (tracks->len, ==, 2);
}

static gboolean
stall_after_ten (GstBuffer *buffer, guint index)
{
  return index < 10;
}

static void
a_stalled_live_source_gives_its_tracks_and_then_costs_nothing (void)
{
  g_autoptr (Run) run = run_new (CAMERA "name=source scene=solo ! facedetect-track" CLUSTERED, -1);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (run_element (run, "source"), "sink");

  run_edit (run, "source", stall_after_ten);
  run_until (run, GST_MESSAGE_ELEMENT);
  g_autoptr (GPtrArray) appearances = run_posted (run, "facecluster-appearance");
  g_assert_cmpuint (appearances->len, ==, 1);

  /* Processor time, of which a thread that spun would take a whole half second. */
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, NULL, NULL, NULL);
  clock_t before = clock ();
  g_usleep (G_USEC_PER_SEC / 2);
  g_assert_cmpint (clock () - before, <, CLOCKS_PER_SEC / 10);
}

static gsize
heap_after_a_minute (GstHarness *harness, const GPtrArray *frames, guint minute)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  for (guint i = minute * 1500; i < (minute + 1) * 1500; i += 2) {
    GstBuffer *frame = gst_buffer_copy (frames->pdata[i / 2 % frames->len]);
    GST_BUFFER_PTS (frame) = i * SCENE_FRAME;
    gst_harness_push (harness, frame);
  }
  gst_pad_peer_query (harness->srcpad, drain);
  return mallinfo2 ().uordblks;
}

static void
memory_does_not_grow (void)
{
  if (mallinfo2 ().uordblks == 0) {
    g_test_skip ("a sanitizer has replaced the heap");
    return;
  }
  g_autoptr (Run) source = run_well (run_new (FILM "scene=cuts" OUT, 2 * SCENE_SHOT_FRAMES));
  g_autoptr (GstHarness) harness = harness_new ("facedetect-track ! faceconstraints");

  gst_harness_set_drop_buffers (harness, TRUE);
  gst_harness_set_src_caps_str (harness, SCENE_CAPS ",framerate=25/1");
  gsize before = heap_after_a_minute (harness, source->frames, 0);
  /* The minute's 750 records would be 700 kB, and its 50 tracks more. */
  g_assert_cmpuint (heap_after_a_minute (harness, source->frames, 1), <, before + 300000);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (a_flushing_seek_gives_stream_times),
    TEST (a_storm_of_seeks_ends_well),
    TEST (segments_follow_each_other_without_a_flush),
    TEST (reverse_playback_is_refused),
    TEST (times_are_those_of_the_segment),
    TEST (odd_timestamps_give_right_times),
    TEST (caps_may_change_in_the_stream),
    TEST (a_pipeline_is_reused_after_null),
    TEST (an_unlinked_source_pad_is_an_error),
    TEST (it_stops_when_downstream_has_had_enough),
    TEST (it_prerolls_behind_a_tee),
    TEST (branches_of_a_tee_may_rejoin),
    TEST (a_rejoining_branch_with_a_small_queue_is_no_deadlock),
    TEST (the_latency_covers_the_frames_held),
    TEST (behind_a_live_source_it_says_so_and_drops_nothing),
    TEST (a_slow_live_source_keeps_its_tracks),
    TEST (a_stalled_live_source_gives_its_tracks_and_then_costs_nothing),
    TEST (memory_does_not_grow),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
