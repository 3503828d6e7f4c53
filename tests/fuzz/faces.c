/* A track's stored faces, as a damaged disk might give them back. */
#include "fuzz.h"
#include "store/runs.h"
#include "store/tracks.h"

static FcStore *store;
static gint64 row;
static GBytes *example;

static void
store_one_track (void)
{
  g_autoptr (FcTrack) track = fc_track_new (1);
  g_autoptr (GBytes) jpeg = g_bytes_new_static ("jpeg", 4);
  g_auto (FcOrigin) origin = fc_origin_new (NULL, "film", FALSE);

  store = fc_store_open (NULL, FC_STORE_CREATE, NULL);
  gint64 run = fc_run_begin (
      store, &origin, &(FcRunFacts){ .detector = "haar", .rate_denominator = 1 }, NULL);
  for (gint64 frame = 10; frame < 14; frame++) {
    FcFace face = { frame, frame * FC_SECOND, { { 20, 20, 30, 40 }, { 15, 20, 30, 40 } }, 5 };
    g_array_append_val (track->faces, face);
  }
  track->end = 14 * FC_SECOND;
  fc_track_add_sample (track, &(FcSample){ .frame = 10, .quality = 1, .aligned = jpeg });
  fc_db_begin_write (store->db);
  row = fc_store_add_track (store, run, track, 0, 0);
  fc_store_add_pictures (store, row, track);
  for (sqlite3_stmt *rows = fc_db_query (store->db, "SELECT packed FROM faces", "");
       fc_db_next (store->db, rows);)
    example = fc_db_bytes (rows, 0);
  g_assert_true (fc_db_commit (store->db, NULL));
}

GString *
fuzz_example (void)
{
  if (!store)
    store_one_track ();
  return g_string_new_len (g_bytes_get_data (example, NULL), (gssize) g_bytes_get_size (example));
}

/* What is accepted must be what the reports take for granted. */
gboolean
fuzz_parse (const char *data, gsize size)
{
  g_autoptr (GBytes) blob = g_bytes_new_static (data, size);

  fc_db_run (store->db, "UPDATE faces SET packed = ?", "b", blob);
  g_autoptr (GArray) faces = fc_store_read_faces (store, row);
  if (!fc_db_check (store->db, NULL))
    return FALSE;
  g_assert_cmpuint (faces->len, >, 0);
  for (guint i = 0; i < faces->len; i++) {
    const FcFace *face = &g_array_index (faces, FcFace, i);
    g_assert_true (i == 0 || face->frame > face[-1].frame);
    g_assert_true (isfinite (face->disparity_px));
  }
  return TRUE;
}
