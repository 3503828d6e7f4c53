#include "cast/evidence.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/order.h"
#include "cast/blur.h"
#include "cluster/nodes.h"
#include "store/embeddings.h"
#include "store/tracks.h"
#include "vision/pixel-features.h"

/* Below this share of pixels with any saturation, footage is black and white. */
#define MIN_COLOURED_SHARE 0.02

FcMatrix *
fc_evidence_load_vectors (
    FcStore *store, const FcCatalogue *catalogue, FcDescriber *describer, GError **error)
{
  guint n_tracks = catalogue->tracks->len, dimensions = fc_describer_dimensions (describer);
  const char *model = fc_describer_model (describer);
  g_autoptr (FcMatrix) vectors = model
      ? fc_store_read_embeddings (store, catalogue, model, dimensions)
      : fc_matrix_new (n_tracks, dimensions);

  for (guint i = 0; i < n_tracks; i++) {
    if (fc_dot (fc_matrix_row (vectors, i), fc_matrix_row (vectors, i), dimensions) > 0)
      continue;
    gint64 row = fc_catalogue_track (catalogue, i)->row;
    g_autoptr (FcTrack) track = fc_store_read_samples (store, row);
    if (!fc_db_check (store->db, error) ||
        !fc_describer_run (describer, track, fc_matrix_row (vectors, i), error))
      return NULL;
    if (model && store->folder)
      fc_store_set_embedding (
          store, row, &(FcEmbedding){ model, fc_matrix_row (vectors, i), vectors->columns });
  }
  return fc_db_check (store->db, error) ? g_steal_pointer (&vectors) : NULL;
}

static gboolean
load_embeddings (FcEvidence *evidence, FcStore *store, const FcCatalogue *catalogue,
    const FcSettings *settings, GError **error)
{
  FcEmbedder *embedder;

  if (!fc_settings_make_embedder (settings, &embedder, error))
    return FALSE;
  g_autoptr (FcDescriber) describer = fc_describer_new (embedder);
  if (!(evidence->track_vectors = fc_evidence_load_vectors (store, catalogue, describer, error)))
    return FALSE;
  gboolean has_poor_tracks = FALSE;
  for (guint i = 0; i < catalogue->tracks->len; i++) {
    FcProblemTrack *track = fc_array_at (evidence->tracks, FcProblemTrack, i);
    track->first_row = i;
    track->n_rows = 1;
    has_poor_tracks |= track->quality < FC_POOR_QUALITY;
  }
  evidence->problem.vectors = evidence->track_vectors;
  evidence->problem.threshold = evidence->track_threshold = fc_describer_threshold (describer);
  /* It takes loading the network, and with the number of people given no track is discarded. */
  return !has_poor_tracks || settings->cluster.people > 0 ||
      (evidence->problem.blur = evidence->blur = fc_blur_vector (embedder, error));
}

static gboolean
add_sample (FcEvidence *evidence, guint index, const FcSample *sample, guint row, GError **error)
{
  FcProblemTrack *track = fc_array_at (evidence->tracks, FcProblemTrack, index);
  g_autoptr (FcPicture) picture = fc_picture_from_jpeg (sample->aligned, 1, error);
  float gray[FC_GRAY_DIMENSIONS];

  if (!picture)
    return FALSE;
  track->first_row = row - track->n_rows++;
  fc_gray_feature (picture, gray);
  fc_add_scaled (
      fc_matrix_row (evidence->track_vectors, index), sample->quality, gray, FC_GRAY_DIMENSIONS);
  if (evidence->sample_vectors)
    memcpy (fc_matrix_row (evidence->sample_vectors, row), gray, sizeof gray);
  else
    fc_hue_saturation_feature (
        picture, evidence->symbols->data + (gsize) row * FC_HUE_SATURATION_PIXELS);
  return TRUE;
}

static gboolean
check_colour (const GByteArray *symbols, GError **error)
{
  guint n_coloured = 0;
  for (guint i = 0; i < symbols->len; i++)
    n_coloured += (symbols->data[i] & 15) != 0;
  return n_coloured >= MIN_COLOURED_SHARE * symbols->len ||
      fc_fail (error, FC_ERROR_INPUT,
          "The faces are black and white, and features=hsv-mi sees only colour. The tracks are "
          "stored: run \"facecluster recluster\" with --features embedding or gray");
}

static gboolean
load_pixels (FcEvidence *evidence, FcStore *store, const FcCatalogue *catalogue, GError **error)
{
  gboolean is_gray = evidence->problem.features == FC_FEATURES_GRAY;
  gint64 n_samples = 0, limit = is_gray ? FC_MAX_GRAY_SAMPLES : FC_MAX_HSV_MI_SAMPLES;
  guint row = 0;

  for (guint i = 0; i < catalogue->tracks->len; i++)
    n_samples += fc_db_run (store->db, "SELECT count (*) FROM samples WHERE track = ?", "i",
        fc_catalogue_track (catalogue, i)->row);
  if (n_samples > limit || (!is_gray && catalogue->tracks->len > FC_MAX_HSV_MI_TRACKS))
    return fc_fail (error, FC_ERROR_LIMIT,
        "The cast has %u tracks with %" G_GINT64_FORMAT
        " samples, past the limit for these features; use features=embedding",
        catalogue->tracks->len, n_samples);

  evidence->track_vectors = fc_matrix_new (catalogue->tracks->len, FC_GRAY_DIMENSIONS);
  evidence->track_threshold = FC_GRAY_THRESHOLD;
  evidence->problem.vectors = evidence->sample_vectors =
      is_gray ? fc_matrix_new (n_samples, FC_GRAY_DIMENSIONS) : NULL;
  g_byte_array_set_size (evidence->symbols, is_gray ? 0 : n_samples * FC_HUE_SATURATION_PIXELS);
  evidence->problem.symbols =
      (FcSymbolRows){ evidence->symbols->data, FC_HUE_SATURATION_PIXELS, is_gray ? 0 : n_samples };
  for (guint i = 0; i < catalogue->tracks->len; i++) {
    g_autoptr (FcTrack) track =
        fc_store_read_samples (store, fc_catalogue_track (catalogue, i)->row);
    if (!fc_db_check (store->db, error))
      return FALSE;
    for (guint j = 0; j < track->samples->len; j++)
      if (!add_sample (evidence, i, fc_track_sample (track, j), row++, error))
        return FALSE;
  }
  fc_matrix_normalise_rows (evidence->track_vectors);
  return check_colour (evidence->symbols, error);
}

static void
load_links (FcEvidence *evidence, FcStore *store, const FcCatalogue *catalogue, FcLinkChoice choice)
{
  sqlite3_stmt *rows = fc_db_query (store->db, "SELECT track, other, kind, seconds FROM links", "");

  for (guint a, b; fc_db_next (store->db, rows);) {
    FcLinkKind kind = sqlite3_column_int (rows, 2);
    if (fc_links_include (choice, kind) &&
        fc_catalogue_find_row (catalogue, sqlite3_column_int64 (rows, 0), &a) &&
        fc_catalogue_find_row (catalogue, sqlite3_column_int64 (rows, 1), &b))
      fc_edges_add (kind == FC_LINK_MUST ? evidence->must : evidence->cannot, a, b,
          kind == FC_LINK_MUST ? 1 : (float) sqlite3_column_double (rows, 3));
  }
  evidence->problem.samples_linked = fc_links_include (choice, FC_LINK_MUST);
  for (guint i = 0; i < catalogue->sources->len; i++)
    evidence->problem.samples_linked &=
        fc_links_include (fc_catalogue_source (catalogue, i)->links, FC_LINK_MUST);
}

FcEvidence *
fc_evidence_load (
    FcStore *store, const FcCatalogue *catalogue, const FcSettings *settings, GError **error)
{
  g_autoptr (FcEvidence) evidence = g_new0 (FcEvidence, 1);

  evidence->problem.features = settings->features;
  evidence->problem.tracks = evidence->tracks = fc_array_new (FcProblemTrack);
  evidence->problem.must = evidence->must = fc_array_new (FcEdge);
  evidence->problem.cannot = evidence->cannot = fc_array_new (FcEdge);
  evidence->symbols = g_byte_array_new ();
  for (guint i = 0; i < catalogue->tracks->len; i++) {
    const FcEntry *entry = fc_catalogue_track (catalogue, i);
    FcProblemTrack track = {
      .quality = entry->quality, .seconds = fc_entry_seconds (entry), .source = entry->source
    };
    g_array_append_val (evidence->tracks, track);
  }
  load_links (evidence, store, catalogue, settings->links);

  gboolean ok = settings->features == FC_FEATURES_EMBEDDING
      ? load_embeddings (evidence, store, catalogue, settings, error)
      : load_pixels (evidence, store, catalogue, error);
  return ok && fc_db_check (store->db, error) ? g_steal_pointer (&evidence) : NULL;
}

void
fc_evidence_free (FcEvidence *evidence)
{
  g_free (evidence->track_vectors);
  g_free (evidence->sample_vectors);
  g_free (evidence->blur);
  g_byte_array_unref (evidence->symbols);
  g_array_unref (evidence->tracks);
  g_array_unref (evidence->must);
  g_array_unref (evidence->cannot);
  g_free (evidence);
}
