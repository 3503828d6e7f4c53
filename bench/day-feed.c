/* Feeds made-up tracks to the recorder as a live run, as fast as it takes them, and prints a line
 * of JSON for each hour of programme and each snapshot. bench/day.py runs it.
 *
 * A "face" is a grid of colours, which day.py's stand-in network reads back as the embedding. All
 * else is the product's own path, with pictures of the usual sizes. */
#include "base/order.h"
#include "ingest/recorder.h"
#include "vision/align.h"

#include <stdio.h>
#include <sys/resource.h>

#define FRAME (FC_SECOND / 25)
#define HOUR (3600 * FC_SECOND)
#define FRAMES_PER_HOUR (HOUR / FRAME)
#define TRACKS_PER_HOUR 1250
/* Each shot shows two people for its first half. */
#define SHOT_FRAMES (2 * FRAMES_PER_HOUR / TRACKS_PER_HOUR)
#define PRESENTERS 10
#define GUESTS_PER_HOUR 120
#define SAMPLES_PER_TRACK 3
#define CELL_PX 16
#define SNAPSHOT_HOURS 8

static gint n_placed, n_snapshots;

static void
count_placement (const FcPlacement *placement, gpointer context)
{
  g_atomic_int_inc (&n_placed);
}

static void
count_snapshot (const FcCast *cast, const GError *error, gpointer context)
{
  if (error)
    g_error ("%s", error->message);
  g_atomic_int_inc (&n_snapshots);
}

static void
wait_for (const gint *counter, gint count)
{
  while (g_atomic_int_get (counter) < count)
    g_usleep (1000);
}

static void
report (const char *stage, int hour)
{
  g_autofree char *status = NULL;
  struct rusage usage;

  g_file_get_contents ("/proc/self/status", &status, NULL, NULL);
  getrusage (RUSAGE_SELF, &usage);
  printf ("{\"stage\": \"%s\", \"hour\": %d, \"wall\": %.3f, \"cpu\": %.3f, \"resident_kb\": %ld, "
          "\"peak_kb\": %ld}\n",
      stage, hour, (double) g_get_monotonic_time () / G_USEC_PER_SEC,
      (double) clock () / CLOCKS_PER_SEC, strtol (strstr (status, "VmRSS:") + 6, NULL, 10),
      usage.ru_maxrss);
  fflush (stdout);
}

/* The person's own colours, and as much again of chance: two looks have a cosine near 0.5. */
static GBytes *
paint (guint person, int width, int height, GRand *chance)
{
  g_autoptr (FcPicture) picture = fc_picture_new (width, height);
  g_autoptr (GRand) own = g_rand_new_with_seed (person);
  gsize row_bytes = (gsize) 3 * width;

  for (int top = 0; top < height; top += CELL_PX) {
    guint8 *row = picture->pixels + top * row_bytes;
    for (gsize at = 0; at < row_bytes; at++)
      row[at] = at / 3 % CELL_PX
          ? row[at - 3]
          : g_rand_int_range (own, 0, 128) + g_rand_int_range (chance, 0, 128);
    for (int y = 1; y < CELL_PX; y++)
      memcpy (row + y * row_bytes, row, row_bytes);
  }
  /* Flat cells compress too well; decoders ignore what follows a JPEG. */
  GByteArray *jpeg = g_bytes_unref_to_array (fc_picture_to_jpeg (picture, 75));
  guint used = jpeg->len;
  g_byte_array_set_size (jpeg, MAX (used, width == FC_SAMPLE_SIDE_PX ? 4400U : 5600U));
  memset (jpeg->data + used, 0, jpeg->len - used);
  return g_byte_array_free_to_bytes (jpeg);
}

static FcTrack *
make_track (guint64 serial, guint person, gint64 first_frame, GRand *chance)
{
  FcTrack *track = fc_track_new (serial);
  g_autoptr (GBytes) portrait = paint (person, FC_PORTRAIT_WIDTH_PX, FC_PORTRAIT_HEIGHT_PX, chance);
  g_autoptr (GBytes) look = paint (person, FC_SAMPLE_SIDE_PX, FC_SAMPLE_SIDE_PX, chance);
  float quality = (float) g_rand_double_range (chance, 0.3, 1);

  track->serial = serial;
  track->width = 1920;
  track->height = 1080;
  track->end = (first_frame + SHOT_FRAMES / 2) * FRAME;
  for (gint64 frame = first_frame; frame * FRAME < track->end; frame++) {
    FcFace face = { frame, frame * FRAME, { { serial % 2 ? 400 : 1200, 300, 200, 260 } }, 0 };
    g_array_append_val (track->faces, face);
  }
  for (int i = 0; i < SAMPLES_PER_TRACK; i++)
    fc_track_add_sample (
        track, &(FcSample){ first_frame + i, FC_VIEW_LEFT, quality, look, portrait });
  if (serial % 2 == 0) {
    FcTrackLink link = { serial - 1, FC_LINK_CANNOT, (float) fc_seconds (SHOT_FRAMES / 2 * FRAME) };
    g_array_append_val (track->links, link);
  }
  return track;
}

/* A presenter and a guest in the first shot of three, and two guests in the others. */
static gboolean
feed_hour (FcRecorder *recorder, int hour, GRand *chance, GError **error)
{
  for (gint64 frame = hour * FRAMES_PER_HOUR; frame < (hour + 1) * FRAMES_PER_HOUR; frame++) {
    g_autoptr (GPtrArray) ended = fc_track_array_new ();
    gint64 shot = frame / SHOT_FRAMES;
    if (frame % SHOT_FRAMES == SHOT_FRAMES / 2) {
      guint pair = hour * GUESTS_PER_HOUR / 2 + g_rand_int_range (chance, 0, GUESTS_PER_HOUR / 2);
      guint guest = PRESENTERS + 2 * pair;
      guint other = shot % 3 ? guest + 1 : (guint) g_rand_int_range (chance, 0, PRESENTERS);
      g_ptr_array_add (ended, make_track (2 * shot + 1, guest, shot * SHOT_FRAMES, chance));
      g_ptr_array_add (ended, make_track (2 * shot + 2, other, shot * SHOT_FRAMES, chance));
    }
    if (!fc_recorder_add_frame (recorder, frame, frame * FRAME, FRAME, NULL, ended, error))
      return FALSE;
  }
  wait_for (&n_placed, (hour + 1) * TRACKS_PER_HOUR);
  return TRUE;
}

static gboolean
feed (const char *location, char *model, int hours, GError **error)
{
  g_autoptr (GRand) chance = g_rand_new_with_seed (G_MAXUINT32);
  g_auto (FcOrigin) origin = fc_origin_new (NULL, "channel", TRUE);
  FcSettings settings = fc_settings_defaults;
  FcRunParams params = { .origin = &origin,
    .facts = { TRUE, NULL, "yunet", FC_LINKS_ALL, 25, 1 },
    .snapshot_interval = SNAPSHOT_HOURS * HOUR,
    .placed = count_placement,
    .snapshot_done = count_snapshot };
  gboolean is_kept;

  settings.embedder_model = model;
  g_autoptr (FcRecorder) recorder = fc_recorder_new (location, &settings, error);
  if (!recorder || !fc_recorder_begin (recorder, &params, error))
    return FALSE;
  report ("start", 0);
  for (int hour = 1; hour <= hours; hour++) {
    if (!feed_hour (recorder, hour - 1, chance, error))
      return FALSE;
    report ("hour", hour);
    if (hour % SNAPSHOT_HOURS == 0) {
      wait_for (&n_snapshots, hour / SNAPSHOT_HOURS);
      report ("snapshot", hour);
    }
  }
  return fc_recorder_finish (recorder, FC_RUN_COMPLETE, &is_kept, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 4) {
    g_printerr ("usage: day-feed CAST MODEL-DESCRIPTION HOURS\n");
    return 2;
  }
  if (!feed (argv[1], argv[2], (int) strtol (argv[3], NULL, 10), &error))
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
