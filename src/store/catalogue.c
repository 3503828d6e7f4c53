#include "store/catalogue.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/order.h"

static void
source_clear (gpointer data)
{
  FcSource *source = data;
  g_free (source->name);
  g_free (source->path);
  g_free (source->detector);
  g_array_unref (source->marks);
}

static GArray *
load_marks (FcDatabase *db, gint64 run)
{
  GArray *marks = fc_array_new (FcClockMark);
  sqlite3_stmt *rows = fc_db_query (db,
      "SELECT frame, time, timecode, timecode_rate, drop_frame, wall_clock FROM clocks"
      " WHERE run = ? ORDER BY frame",
      "i", run);

  while (fc_db_next (db, rows)) {
    FcClockMark mark = { sqlite3_column_int64 (rows, 0), sqlite3_column_int64 (rows, 1),
      sqlite3_column_int64 (rows, 2), sqlite3_column_int (rows, 3), sqlite3_column_int (rows, 4),
      sqlite3_column_int64 (rows, 5) };
    g_array_append_val (marks, mark);
  }
  return marks;
}

static float
column_float (sqlite3_stmt *rows, int column)
{
  return sqlite3_column_type (rows, column) == SQLITE_NULL
      ? NAN
      : (float) sqlite3_column_double (rows, column);
}

static void
load_tracks (FcCatalogue *catalogue, FcDatabase *db, gint64 run)
{
  sqlite3_stmt *rows = fc_db_query (db,
      "SELECT id, number, first_frame, last_frame, start, end, width, height, is_stereo,"
      " middle_time, middle_x, middle_y, least_disparity, greatest_disparity, quality, person,"
      " middle_size, seen_at FROM tracks WHERE run = ? ORDER BY first_frame, number",
      "i", run);

  while (catalogue->tracks->len <= FC_MAX_TRACKS && fc_db_next (db, rows)) {
    FcEntry entry = {
      .row = sqlite3_column_int64 (rows, 0),
      .source = catalogue->sources->len,
      .chain = sqlite3_column_int64 (rows, 1),
      .first_frame = sqlite3_column_int64 (rows, 2),
      .last_frame = sqlite3_column_int64 (rows, 3),
      .start = sqlite3_column_int64 (rows, 4),
      .end = sqlite3_column_int64 (rows, 5),
      .width = sqlite3_column_int (rows, 6),
      .height = sqlite3_column_int (rows, 7),
      .is_stereo = sqlite3_column_int (rows, 8),
      .middle_time = sqlite3_column_int64 (rows, 9),
      .middle = { column_float (rows, 10), column_float (rows, 11) },
      .least_disparity = column_float (rows, 12),
      .greatest_disparity = column_float (rows, 13),
      .quality = column_float (rows, 14),
      .person = sqlite3_column_int (rows, 15),
      .size_px = column_float (rows, 16),
      .seen_at = sqlite3_column_int64 (rows, 17),
      .fit = 1,
    };
    g_array_append_val (catalogue->tracks, entry);
    g_hash_table_insert (catalogue->index_of_row, GSIZE_TO_POINTER (entry.row),
        GUINT_TO_POINTER (catalogue->tracks->len));
  }
  sqlite3_reset (rows);
}

FcCatalogue *
fc_catalogue_load (FcStore *store, GError **error)
{
  g_autoptr (FcCatalogue) catalogue = g_new (FcCatalogue, 1);
  sqlite3_stmt *rows = fc_db_query (store->db,
      "SELECT source, run.id, name, path, detector, state, is_live, links, rate_numerator,"
      " rate_denominator, frames, duration FROM current_runs AS run"
      " JOIN sources ON sources.id = source ORDER BY source",
      "");

  *catalogue = (FcCatalogue){ fc_array_new (FcSource), fc_array_new (FcEntry),
    g_hash_table_new (NULL, NULL) };
  g_array_set_clear_func (catalogue->sources, source_clear);
  while (fc_db_next (store->db, rows)) {
    FcSource source = {
      .id = sqlite3_column_int64 (rows, 0),
      .run = sqlite3_column_int64 (rows, 1),
      .name = fc_db_text (rows, 2),
      .path = fc_db_text (rows, 3),
      .detector = fc_db_text (rows, 4),
      .state = sqlite3_column_int (rows, 5),
      .is_live = sqlite3_column_int (rows, 6),
      .links = sqlite3_column_int (rows, 7),
      .rate_numerator = sqlite3_column_int (rows, 8),
      .rate_denominator = sqlite3_column_int (rows, 9),
      .frames = sqlite3_column_int64 (rows, 10),
      .duration = sqlite3_column_int64 (rows, 11),
      .first_track = catalogue->tracks->len,
    };
    source.marks = load_marks (store->db, source.run);
    load_tracks (catalogue, store->db, source.run);
    source.end_track = catalogue->tracks->len;
    g_array_append_val (catalogue->sources, source);
  }
  if (!fc_db_check (store->db, error))
    return NULL;
  if (catalogue->tracks->len > FC_MAX_TRACKS) {
    g_set_error (error, FC_ERROR, FC_ERROR_LIMIT, "The cast has more than the limit of %d tracks",
        FC_MAX_TRACKS);
    return NULL;
  }
  fc_catalogue_number_tracks (catalogue);
  return g_steal_pointer (&catalogue);
}

void
fc_catalogue_free (FcCatalogue *catalogue)
{
  g_array_unref (catalogue->sources);
  g_array_unref (catalogue->tracks);
  g_hash_table_unref (catalogue->index_of_row);
  g_free (catalogue);
}

gboolean
fc_catalogue_find_row (const FcCatalogue *catalogue, gint64 row, guint *index)
{
  guint found =
      GPOINTER_TO_UINT (g_hash_table_lookup (catalogue->index_of_row, GSIZE_TO_POINTER (row)));
  *index = found - 1;
  return found > 0;
}

void
fc_catalogue_number_tracks (FcCatalogue *catalogue)
{
  gint64 last_number = 0;

  for (guint s = 0; s < catalogue->sources->len; s++) {
    const FcSource *source = fc_catalogue_source (catalogue, s);
    g_autoptr (GHashTable) latest_piece = g_hash_table_new (g_int64_hash, g_int64_equal);
    gint64 offset = last_number;

    for (guint i = source->first_track; i < source->end_track; i++)
      last_number = MAX (last_number, offset + fc_catalogue_track (catalogue, i)->chain);
    for (guint i = source->first_track; i < source->end_track; i++) {
      FcEntry *entry = fc_catalogue_track (catalogue, i);
      const FcEntry *before = g_hash_table_lookup (latest_piece, &entry->chain);
      entry->number = !before               ? offset + entry->chain
          : before->person == entry->person ? before->number
                                            : ++last_number;
      g_hash_table_insert (latest_piece, &entry->chain, entry);
    }
  }
}

const FcClockMark *
fc_source_mark_at (const FcSource *source, gint64 frame)
{
  guint low = 0, high = source->marks->len;
  while (low < high) {
    guint middle = (low + high) / 2;
    if (fc_array_at (source->marks, FcClockMark, middle)->frame <= frame)
      low = middle + 1;
    else
      high = middle;
  }
  return low > 0 ? fc_array_at (source->marks, FcClockMark, low - 1) : NULL;
}
