#include "scenes.h"

#include "properties.h"

#include <gst/app/gstappsink.h>
#include <gst/video/gstvideofilter.h>

#define CARD_PX 88
#define TILE_PX 20

/* Each is cropped to a square with the face in its middle. */
static const struct {
  const char *path, *crop;
} portraits[SCENE_PEOPLE] = {
  { "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg",
      "left=114 right=98 top=70 bottom=230" },
  { "/usr/lib/python3/dist-packages/imageio/resources/images/astronaut.png",
      "left=142 right=210 top=40 bottom=312" },
};

static guint8 cards[SCENE_PEOPLE][CARD_PX][CARD_PX * 3];

G_DECLARE_FINAL_TYPE (TestPaint, test_paint, TEST, PAINT, GstVideoFilter)

struct _TestPaint {
  GstVideoFilter parent;
  char *scene;
  guint shift, backdrop;
};

G_DEFINE_TYPE (TestPaint, test_paint, GST_TYPE_VIDEO_FILTER)

static guint
shot_at (const char *scene, GstClockTime time)
{
  return g_str_equal (scene, "cuts") ? (guint) (time / SCENE_FRAME / SCENE_SHOT_FRAMES) : 0;
}

gboolean
scene_locate (const char *scene, int person, GstClockTime time, FcPoint *centre)
{
  float seconds = (float) time / GST_SECOND;

  if (g_str_equal (scene, "cross")) {
    *centre = person ? (FcPoint){ 260 - 80 * seconds, 120 } : (FcPoint){ 60 + 80 * seconds, 56 };
    return TRUE;
  }
  *centre = (FcPoint){ 90 + 8 * sinf (seconds), 80 };
  if (g_str_equal (scene, "cuts"))
    return (int) (shot_at (scene, time) % SCENE_PEOPLE) == person;
  if (person == 0)
    return !g_str_equal (scene, "empty");
  *centre = (FcPoint){ 230, 104 };
  return g_str_equal (scene, "duo") || (g_str_equal (scene, "late") && time >= GST_SECOND);
}

static guint8 *
pixel_at (GstVideoFrame *frame, int x, int y)
{
  return (guint8 *) frame->data[0] + (gssize) y * frame->info.stride[0] + (gssize) x * 3;
}

static void
paint_backdrop (GstVideoFrame *frame, guint room, int shift)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (room);

  for (int top = 0; top < SCENE_HEIGHT; top += TILE_PX) {
    for (int tile = 0; tile < 2 * SCENE_WIDTH / TILE_PX; tile++) {
      int level = g_rand_int_range (random, 40, 200), left = MAX (tile * TILE_PX - shift, 0);
      int width = MIN ((tile + 1) * TILE_PX - shift, SCENE_WIDTH) - left;
      for (int y = top; width > 0 && y < top + TILE_PX; y++)
        memset (pixel_at (frame, left, y), level, (gsize) width * 3);
    }
  }
}

static GstFlowReturn
paint (GstVideoFilter *filter, GstVideoFrame *frame)
{
  const TestPaint *self = TEST_PAINT (filter);
  GstClockTime time = GST_BUFFER_PTS (frame->buffer);
  FcPoint centre;

  paint_backdrop (frame, self->backdrop + shot_at (self->scene, time), (int) self->shift);
  for (int person = 0; person < SCENE_PEOPLE; person++) {
    if (!scene_locate (self->scene, person, time, &centre))
      continue;
    int left = CLAMP ((int) centre.x - (int) self->shift - CARD_PX / 2, 0, SCENE_WIDTH - CARD_PX);
    for (int y = 0; y < CARD_PX; y++)
      memcpy (pixel_at (frame, left, (int) centre.y - CARD_PX / 2 + y), cards[person][y],
          sizeof cards[person][y]);
  }
  return GST_FLOW_OK;
}

static void
finalize (GObject *object)
{
  gst_face_clear_properties (object);
  G_OBJECT_CLASS (test_paint_parent_class)->finalize (object);
}

static void
test_paint_init (TestPaint *self)
{
}

static void
test_paint_class_init (TestPaintClass *klass)
{
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (SCENE_CAPS));
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (SCENE_CAPS));

  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_VIDEO_FILTER_CLASS (klass)->transform_frame_ip = paint;
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &sink);
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &src);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Paint", "Filter/Video", "Paints test scenes", GST_FACE_AUTHOR);
  gst_face_install_property (klass, G_STRUCT_OFFSET (TestPaint, scene),
      g_param_spec_string ("scene", NULL, NULL, "duo", GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, G_STRUCT_OFFSET (TestPaint, shift),
      g_param_spec_uint ("shift", NULL, NULL, 0, SCENE_WIDTH, 0, GST_FACE_PARAM_FLAGS));
  gst_face_install_property (klass, G_STRUCT_OFFSET (TestPaint, backdrop),
      g_param_spec_uint ("backdrop", NULL, NULL, 0, 1000, 0, GST_FACE_PARAM_FLAGS));
}

static void
load_card (int person)
{
  g_autofree char *line = g_strdup_printf (
      "filesrc location=%s ! decodebin ! videoconvert ! videocrop %s ! videoscale method=lanczos ! "
      "videoconvert ! appsink name=card caps=video/x-raw,format=BGR,width=%d,height=%d",
      portraits[person].path, portraits[person].crop, CARD_PX, CARD_PX);
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, NULL);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "card");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_preroll (GST_APP_SINK (sink), 60 * GST_SECOND);
  g_assert_nonnull (sample);
  gst_buffer_extract (gst_sample_get_buffer (sample), 0, cards[person], sizeof cards[person]);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

gboolean
scenes_init (void)
{
  for (int person = 0; person < SCENE_PEOPLE; person++) {
    if (!g_file_test (portraits[person].path, G_FILE_TEST_EXISTS))
      return FALSE;
    load_card (person);
  }
  return gst_element_register (NULL, "paint", GST_RANK_NONE, test_paint_get_type ());
}
