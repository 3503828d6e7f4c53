/* facedetect-track reads any frame as a viewer would see it. */
#include "base/bounds.h"
#include "run.h"

#include <gst/video/video.h>

#define ROW_PADDING_BYTES 52

/* @source's picture as @info says, in memory that ends where the frame does. */
static GstBuffer *
convert (GstBuffer *source, GstVideoInfo info, gboolean is_padded)
{
  GstVideoInfo source_info;
  GstVideoFrame from, to;

  gst_video_info_set_format (&source_info, GST_VIDEO_FORMAT_BGR, SCENE_WIDTH, SCENE_HEIGHT);
  for (guint plane = 0; is_padded && plane < info.finfo->n_planes; plane++) {
    info.stride[plane] += ROW_PADDING_BYTES;
    info.offset[plane] = plane == 0 ? ROW_PADDING_BYTES : info.size;
    info.size = info.offset[plane] + (gsize) info.stride[plane] * (info.height + 1);
  }
  GstBuffer *buffer =
      gst_buffer_new_wrapped (memset (g_malloc (info.size), 0x55, info.size), info.size);
  gst_buffer_add_video_meta_full (buffer, 0, info.finfo->format, info.width, info.height,
      info.finfo->n_planes, info.offset, info.stride);

  GstVideoConverter *converter = gst_video_converter_new (&source_info, &info, NULL);
  g_assert_true (gst_video_frame_map (&from, &source_info, source, GST_MAP_READ));
  g_assert_true (gst_video_frame_map (&to, &info, buffer, GST_MAP_WRITE));
  gst_video_converter_frame (converter, &from, &to);
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  gst_video_converter_free (converter);
  return buffer;
}

/* Takes @buffer, and returns it with its metas. */
static GstBuffer *
look_at (GstHarness *harness, const GstVideoInfo *info, GstBuffer *buffer)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  gst_harness_set_src_caps (harness, gst_video_info_to_caps (info));
  g_assert_cmpint (gst_harness_push (harness, buffer), ==, GST_FLOW_OK);
  gst_pad_peer_query (harness->srcpad, drain);
  buffer = gst_harness_try_pull (harness);
  g_assert_nonnull (buffer);
  return buffer;
}

static const GValue *
template_formats (void)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make ("facedetect-track", NULL));
  const GstCaps *caps = GST_PAD_TEMPLATE_CAPS (gst_element_get_pad_template (element, "sink"));
  return gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");
}

static GstVideoInfo
nth_format (guint index, guint width, guint height)
{
  const char *name = g_value_get_string (gst_value_list_get_value (template_formats (), index));
  GstVideoInfo info;

  g_test_message ("%s at %ux%u", name, width, height);
  gst_video_info_set_format (&info, gst_video_format_from_string (name), width, height);
  return info;
}

/* How far the colours that were read lie from those of @expected, at most, in 8-bit levels. */
static int
colour_error (GstBuffer *buffer, GstBuffer *expected)
{
  const FcPatch *a = &gst_buffer_get_face_record (buffer)->scene,
                *b = &gst_buffer_get_face_record (expected)->scene;
  int greatest = 0;

  for (gsize i = 0; i < sizeof a->bgr; i++)
    greatest = MAX (greatest, ABS (a->bgr[i] - b->bgr[i]));
  return greatest;
}

static void
every_format_gives_the_same_faces_at_odd_sizes_and_padded_strides (void)
{
  g_autoptr (Run) source = run_well (run_new (FILM OUT, 1));
  g_autoptr (GstHarness) harness = harness_new ("facedetect-track");
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_BGR, 323, 181);
  g_autoptr (GstBuffer) plain =
      look_at (harness, &info, convert (source->frames->pdata[0], info, FALSE));
  g_assert_cmpuint (gst_value_list_get_size (template_formats ()), >, 50);
  for (guint i = 0; i < gst_value_list_get_size (template_formats ()); i++) {
    info = nth_format (i, 323, 181);
    g_autoptr (GstBuffer) frame =
        look_at (harness, &info, convert (source->frames->pdata[0], info, TRUE));
    assert_scene (gst_buffer_get_face_boxes_meta (frame), "duo", 0);
    if (!GST_VIDEO_INFO_IS_GRAY (&info))
      g_assert_cmpint (colour_error (frame, plain), <=, 16);
  }
}

/* The sanitizers see any read past the frame. */
static void
every_format_works_at_tiny_sizes (void)
{
  static const guint sizes[][2] = { { 1, 1 }, { 1, 9 }, { 7, 1 }, { 13, 11 } };
  g_autoptr (GstHarness) harness = harness_new ("facedetect-track");

  for (guint i = 0; i < gst_value_list_get_size (template_formats ()); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (sizes); j++) {
      GstVideoInfo info = nth_format (i, sizes[j][0], sizes[j][1]);
      if (j % 2)
        gst_video_info_set_interlaced_format (&info, info.finfo->format,
            GST_VIDEO_INTERLACE_MODE_INTERLEAVED, info.width, info.height);
      g_autoptr (GstBuffer) frame =
          look_at (harness, &info, gst_buffer_new_wrapped (g_malloc0 (info.size), info.size));
      assert_scene (gst_buffer_get_face_boxes_meta (frame), "empty", 0);
    }
  }
}

static void
an_8k_frame_has_its_faces (void)
{
  g_autoptr (Run) run =
      run_well (run_new (FILM "! videoconvert ! video/x-raw,format=I420 ! videoscale ! "
                              "video/x-raw,width=7680,height=4320 ! facedetect-track" OUT,
          2));
  assert_scene (run_boxes (run, 1), "duo", SCENE_FRAME);
}

static void
a_frame_past_the_limit_is_refused (void)
{
  g_autoptr (Run) run =
      run_new ("videotestsrc ! video/x-raw,format=GRAY8,width=%d,height=2 ! facedetect-track" OUT,
          FC_MAX_FRAME_SIDE_PX + 1);
  run_to_error (run, "the limit is " G_STRINGIFY (FC_MAX_FRAME_SIDE_PX));
}

static gboolean
cut_short (GstBuffer *buffer, guint index)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  if (meta) {
    GST_META_FLAG_UNSET (meta, GST_META_FLAG_LOCKED);
    gst_buffer_remove_meta (buffer, &meta->meta);
  }
  gst_buffer_set_size (buffer, 100);
  return TRUE;
}

static void
a_buffer_smaller_than_its_caps_is_refused (void)
{
  g_autoptr (Run) run = run_new (FILM "name=source ! facedetect-track" OUT, 1);
  run_edit (run, "source", cut_short);
  run_to_error (run, "does not match its caps");
}

/* GStreamer's own videoflip turns the picture, and says which tag turns it back. */
static void
boxes_follow_every_orientation_tag (void)
{
  static const struct {
    const char *stored, *tag;
    gboolean is_transposed, is_x_mirrored, is_y_mirrored;
  } cases[] = { { "90l", "rotate-90", TRUE, TRUE, FALSE },
    { "180", "rotate-180", FALSE, TRUE, TRUE }, { "90r", "rotate-270", TRUE, FALSE, TRUE },
    { "horiz", "flip-rotate-0", FALSE, TRUE, FALSE },
    { "vert", "flip-rotate-180", FALSE, FALSE, TRUE },
    { "ul-lr", "flip-rotate-270", TRUE, FALSE, FALSE },
    { "ur-ll", "flip-rotate-90", TRUE, TRUE, TRUE } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Run) run =
        run_well (run_new (FILM "! videoflip video-direction=%s ! taginject "
                                "tags=image-orientation=%s ! facedetect-track" OUT,
            2, cases[i].stored, cases[i].tag));
    g_autoptr (Run) upright = run_well (run_new (FILM "! facedetect-track" OUT, 2));

    g_test_message ("%s", cases[i].tag);
    g_assert_cmpfloat (
        fc_patch_likeness (&run_record (run, 0)->scene, &run_record (upright, 0)->scene), >, 0.9);
    for (int person = 0; person < SCENE_PEOPLE; person++) {
      FcPoint at;
      scene_locate ("duo", person, 0, &at);
      at = (FcPoint){ cases[i].is_x_mirrored ? SCENE_WIDTH - at.x : at.x,
        cases[i].is_y_mirrored ? SCENE_HEIGHT - at.y : at.y };
      box_at (run_boxes (run, 0), cases[i].is_transposed ? (FcPoint){ at.y, at.x } : at);
    }
  }
}

static void
squeezed_pixels_are_stretched_back (void)
{
  static const char *const shapes[] = { "width=128,height=180,pixel-aspect-ratio=5/2",
    "width=800,height=180,pixel-aspect-ratio=2/5" };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_autoptr (Run) run = run_well (
        run_new (FILM "! videoscale ! video/x-raw,%s ! facedetect-track" OUT, 2, shapes[i]));
    assert_scene (run_boxes (run, 0), "duo", 0);
  }
}

/* The worst comb: the bottom field shows nothing. */
static gboolean
blank_bottom_field (GstBuffer *buffer, guint index)
{
  for (gsize row = 1; row < SCENE_HEIGHT; row += 2)
    gst_buffer_memset (buffer, row * SCENE_WIDTH * 3, 255, (gsize) SCENE_WIDTH * 3);
  return TRUE;
}

static void
interlaced_frames_are_read_by_one_field (void)
{
  g_autoptr (Run) whole = run_well (run_new (FILM "! facedetect-track" OUT, 2));
  g_autoptr (Run) run = run_new (FILM
      "name=source ! capssetter caps=video/x-raw,interlace-mode=interleaved ! facedetect-track" OUT,
      2);

  run_edit (run, "source", blank_bottom_field);
  assert_scene (run_boxes (run_well (run), 0), "duo", 0);
  g_assert_cmpint (colour_error (run->frames->pdata[0], whole->frames->pdata[0]), <=, 40);
}

int
main (int argc, char **argv)
{
  static const Test tests[] = {
    TEST (every_format_gives_the_same_faces_at_odd_sizes_and_padded_strides),
    TEST (every_format_works_at_tiny_sizes),
    TEST (an_8k_frame_has_its_faces),
    TEST (a_frame_past_the_limit_is_refused),
    TEST (a_buffer_smaller_than_its_caps_is_refused),
    TEST (boxes_follow_every_orientation_tag),
    TEST (squeezed_pixels_are_stretched_back),
    TEST (interlaced_frames_are_read_by_one_field),
  };
  return run_tests (argc, argv, tests, G_N_ELEMENTS (tests));
}
