#include "store/tracks.h"

#include "base/order.h"

/* Vectors and faces are stored as they lie in memory. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
  gint64 time;
  guint32 frame; /* after the track's first */
  float disparity_px;
  guint16 boxes[FC_N_VIEWS][4]; /* x, y, width, height */
} PackedFace;
G_STATIC_ASSERT (sizeof (PackedFace) == 32);

float
fc_track_quality (const FcTrack *track)
{
  float best = 0, sum = 0;
  for (guint i = 0; i < track->samples->len; i++) {
    best = MAX (best, fc_track_sample (track, i)->quality);
    sum += fc_track_sample (track, i)->quality;
  }
  return (best + sum / (float) track->samples->len) / 2;
}

gint64
fc_store_add_track (FcStore *store, gint64 run, const FcTrack *track, gint64 seen_at, guint person)
{
  const FcFace *first = fc_track_face (track, 0),
               *middle = fc_track_face (track, track->faces->len / 2);
  FcPoint centre = fc_box_centre (fc_face_box (middle));
  g_autofree float *disparities = g_new (float, track->faces->len);
  guint n_paired = 0;

  for (guint i = 0; i < track->faces->len; i++)
    if (fc_face_is_paired (fc_track_face (track, i)))
      disparities[n_paired++] = fc_track_face (track, i)->disparity_px;
  return fc_db_run (store->db,
      "INSERT INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "RETURNING id",
      "iiiiiiiuuuiddddddu", run, (gint64) track->id, first->frame,
      fc_track_last_face (track)->frame, first->time, track->end, seen_at, track->width,
      track->height, track->is_stereo, middle->time, centre.x, centre.y,
      fc_box_size (fc_face_box (middle)),
      n_paired ? fc_quantile (disparities, n_paired, 0.05) : NAN,
      n_paired ? fc_quantile (disparities, n_paired, 0.95) : NAN, fc_track_quality (track), person);
}

void
fc_store_add_samples (FcStore *store, gint64 row, const FcTrack *track)
{
  for (guint i = 0; i < track->samples->len; i++) {
    const FcSample *sample = fc_track_sample (track, i);
    fc_db_run (store->db, "INSERT INTO samples VALUES (?, ?, ?, ?, ?)", "iiudb", row, sample->frame,
        sample->view, sample->quality, sample->aligned);
  }
}

/* Edges are rounded, not sizes, so that a box inside the frame stays inside. */
static void
pack_extent (float start, float length, guint16 *packed)
{
  long low = CLAMP (lrintf (start), 0, G_MAXUINT16 - 1);
  packed[0] = (guint16) low;
  packed[2] = length > 0 ? (guint16) CLAMP (lrintf (start + length) - low, 1, G_MAXUINT16) : 0;
}

void
fc_store_add_pictures (FcStore *store, gint64 row, const FcTrack *track)
{
  PackedFace *packed = g_new0 (PackedFace, track->faces->len);
  g_autoptr (GBytes) blob = g_bytes_new_take (packed, track->faces->len * sizeof *packed);
  GBytes *portrait = fc_track_portrait (track);

  for (guint i = 0; i < track->faces->len; i++) {
    const FcFace *face = fc_track_face (track, i);
    packed[i].time = face->time;
    packed[i].frame = (guint32) (face->frame - fc_track_face (track, 0)->frame);
    packed[i].disparity_px = fc_face_is_paired (face) ? face->disparity_px : 0;
    for (int view = 0; view < FC_N_VIEWS; view++) {
      pack_extent (face->boxes[view].x, face->boxes[view].width, packed[i].boxes[view]);
      pack_extent (face->boxes[view].y, face->boxes[view].height, packed[i].boxes[view] + 1);
    }
  }
  fc_db_run (store->db, "INSERT INTO faces VALUES (?, ?)", "ib", row, blob);
  fc_db_run (store->db, "INSERT INTO portraits VALUES (?, ?)", "ib", row,
      portrait ? portrait : fc_track_sample (track, 0)->aligned);
}

void
fc_store_add_link (FcStore *store, gint64 row, gint64 other_row, FcLinkKind kind, float seconds)
{
  /* Retention may have erased the other. */
  fc_db_run (store->db, "INSERT OR IGNORE INTO links SELECT ?, id, ?, ? FROM tracks WHERE id = ?",
      "iudi", row, kind, seconds, other_row);
}

void
fc_store_set_person (FcStore *store, gint64 row, guint person)
{
  fc_db_run (store->db, "UPDATE tracks SET person = ? WHERE id = ?", "ui", person, row);
}

static gboolean
are_sound (const GArray *faces)
{
  for (guint i = 0; i < faces->len; i++) {
    const FcFace *face = fc_array_at (faces, FcFace, i);
    if (!isfinite (face->disparity_px) || (i > 0 && face->frame <= face[-1].frame))
      return FALSE;
  }
  return faces->len > 0;
}

GArray *
fc_store_read_faces (FcStore *store, gint64 row)
{
  GArray *faces = fc_array_new (FcFace);
  sqlite3_stmt *rows = fc_db_query (store->db,
      "SELECT first_frame, packed FROM faces JOIN tracks ON id = track WHERE id = ?", "i", row);

  while (fc_db_next (store->db, rows)) {
    const guint8 *blob = sqlite3_column_blob (rows, 1);
    guint64 first_frame = sqlite3_column_int64 (rows, 0);
    gsize size = sqlite3_column_bytes (rows, 1);
    g_array_set_size (faces, size % sizeof (PackedFace) ? 0 : size / sizeof (PackedFace));
    for (guint i = 0; i < faces->len; i++) {
      FcFace *face = fc_array_at (faces, FcFace, i);
      PackedFace packed;
      memcpy (&packed, blob + i * sizeof packed, sizeof packed);
      *face = (FcFace){ (gint64) (first_frame + packed.frame), packed.time,
        .disparity_px = packed.disparity_px };
      for (int view = 0; view < FC_N_VIEWS; view++)
        face->boxes[view] = (FcBox){ packed.boxes[view][0], packed.boxes[view][1],
          packed.boxes[view][2], packed.boxes[view][3] };
    }
    if (!are_sound (faces)) {
      fc_db_damaged (store->db, "a track's faces make no sense");
      g_array_set_size (faces, 0);
    }
  }
  return faces;
}

FcTrack *
fc_store_read_samples (FcStore *store, gint64 row)
{
  FcTrack *track = fc_track_new (0);
  sqlite3_stmt *rows = fc_db_query (store->db,
      "SELECT frame, view, quality, jpeg FROM samples WHERE track = ? ORDER BY rowid", "i", row);

  while (fc_db_next (store->db, rows)) {
    FcSample sample = { sqlite3_column_int64 (rows, 0), sqlite3_column_int (rows, 1) != 0,
      (float) sqlite3_column_double (rows, 2), fc_db_bytes (rows, 3), NULL };
    if (sample.aligned)
      g_array_append_val (track->samples, sample);
  }
  /* A live run's retention may have erased the track since a reader listed it. */
  if (track->samples->len == 0 &&
      fc_db_run (store->db, "SELECT 1 FROM tracks WHERE id = ?", "i", row))
    fc_db_damaged (store->db, "a track has no samples");
  return track;
}

GBytes *
fc_store_read_portrait (FcStore *store, gint64 row)
{
  GBytes *jpeg = NULL;
  sqlite3_stmt *rows =
      fc_db_query (store->db, "SELECT jpeg FROM portraits WHERE track = ?", "i", row);

  while (fc_db_next (store->db, rows))
    jpeg = fc_db_bytes (rows, 0);
  if (!jpeg)
    fc_db_damaged (store->db, "a track has no portrait");
  return jpeg;
}
