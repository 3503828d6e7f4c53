/* The part of corrections.h that ties anchors to tracks. */
#include "base/order.h"
#include "cast/corrections.h"
#include "cluster/cluster.h"
#include "store/tracks.h"

/* With other settings a track may start or end a little apart, and its boxes differ. */
#define TIME_TOLERANCE (500 * FC_MILLISECOND)
#define PLACE_TOLERANCE_FACES 0.75F
/* No piece of a track is longer, unless it is a single slide. */
#define LONGEST_PIECE (100 * FC_PIECE_DURATION)

FcAnchor
fc_anchor_of (const FcCatalogue *catalogue, guint track)
{
  const FcEntry *entry = fc_catalogue_track (catalogue, track);
  return (FcAnchor){ fc_catalogue_source (catalogue, entry->source)->name, entry->middle_time,
    entry->middle, track };
}

void
fc_anchor_move (FcAnchor *anchor, const FcCatalogue *catalogue, guint track)
{
  g_free (anchor->source);
  *anchor = fc_anchor_of (catalogue, track);
  anchor->source = g_strdup (anchor->source);
}

/* Below 1 if the track's nearest face is within both tolerances. */
static float
mismatch (FcStore *store, gint64 row, const FcAnchor *anchor)
{
  g_autoptr (GArray) faces = fc_store_read_faces (store, row);
  float least = INFINITY;

  for (guint i = 0; i < faces->len; i++) {
    const FcFace *face = fc_array_at (faces, FcFace, i);
    FcBox box = fc_face_box (face);
    float in_time = (float) ABS (face->time - anchor->time) / (float) (TIME_TOLERANCE);
    float in_place = fc_point_distance (fc_box_centre (box), anchor->place) /
        (PLACE_TOLERANCE_FACES * fc_box_size (box));
    /* Time decides, so that a face just across a cut never beats the one in the right frame. */
    if (in_time < 1 && in_place < 1)
      least = MIN (least, 0.99F * in_time + 0.01F * in_place);
  }
  return least;
}

static void
resolve (FcAnchor *anchor, FcStore *store, const FcCatalogue *catalogue, GHashTable *sources)
{
  g_autofree char *name =
      anchor->source ? g_utf8_normalize (anchor->source, -1, G_NORMALIZE_NFC) : NULL;
  const FcSource *source = name ? g_hash_table_lookup (sources, name) : NULL;
  float least = 1;

  anchor->track = FC_NOBODY;
  if (!source)
    return;
  sqlite3_stmt *rows = fc_db_query (store->db,
      "SELECT id FROM tracks WHERE run = ? AND start BETWEEN ? AND ? AND end > ?", "iiii",
      source->run, anchor->time - LONGEST_PIECE, anchor->time + TIME_TOLERANCE,
      anchor->time - TIME_TOLERANCE);
  for (guint index; fc_db_next (store->db, rows);) {
    gint64 row = sqlite3_column_int64 (rows, 0);
    float distance =
        fc_catalogue_find_row (catalogue, row, &index) ? mismatch (store, row, anchor) : INFINITY;
    if (distance < least) {
      least = distance;
      anchor->track = index;
    }
  }
}

void
fc_corrections_resolve (GArray *corrections, FcStore *store, const FcCatalogue *catalogue)
{
  g_autoptr (GHashTable) sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; corrections->len > 0 && i < catalogue->sources->len; i++) {
    FcSource *source = fc_catalogue_source (catalogue, i);
    g_autofree char *name = g_utf8_make_valid (source->name, -1);
    g_hash_table_insert (
        sources, g_strstrip (g_utf8_normalize (name, -1, G_NORMALIZE_NFC)), source);
  }
  for (guint i = 0; i < corrections->len; i++) {
    resolve (&fc_array_at (corrections, FcCorrection, i)->face, store, catalogue, sources);
    resolve (&fc_array_at (corrections, FcCorrection, i)->other, store, catalogue, sources);
  }
}

gboolean
fc_correction_is_resolved (const FcCorrection *correction)
{
  return correction->face.track != FC_NOBODY &&
      (!correction->other.source || correction->other.track != FC_NOBODY);
}
