#include "store/embeddings.h"

#include <math.h>

void
fc_store_set_embedding (FcStore *store, gint64 row, const FcEmbedding *embedding)
{
  g_autoptr (GBytes) blob =
      g_bytes_new_static (embedding->vector, embedding->dimensions * sizeof (float));
  fc_db_run (
      store->db, "REPLACE INTO embeddings VALUES (?, ?, ?)", "isb", row, embedding->model, blob);
}

FcMatrix *
fc_store_read_embeddings (
    FcStore *store, const FcCatalogue *catalogue, const char *model, guint dimensions)
{
  FcMatrix *vectors = fc_matrix_new (catalogue->tracks->len, dimensions);
  gsize row_bytes = dimensions * sizeof (float);
  sqlite3_stmt *rows =
      fc_db_query (store->db, "SELECT track, vector FROM embeddings WHERE model = ?", "s", model);

  for (guint index; fc_db_next (store->db, rows);) {
    if (!fc_catalogue_find_row (catalogue, sqlite3_column_int64 (rows, 0), &index) ||
        (gsize) sqlite3_column_bytes (rows, 1) != row_bytes)
      continue;
    float *vector =
        memcpy (fc_matrix_row (vectors, index), sqlite3_column_blob (rows, 1), row_bytes);
    /* One that is not of length 1 is damaged. */
    if (!(fabsf (fc_dot (vector, vector, dimensions) - 1) < 0.01F))
      memset (vector, 0, row_bytes);
  }
  return vectors;
}

FcMatrix *
fc_store_read_usual_embeddings (FcStore *store, const FcCatalogue *catalogue)
{
  g_autofree char *model = NULL;
  guint dimensions = 0;
  sqlite3_stmt *rows = fc_db_query (store->db,
      "SELECT model, length (vector) FROM embeddings GROUP BY 1, 2 ORDER BY count (*) DESC LIMIT 1",
      "");

  while (fc_db_next (store->db, rows)) {
    model = fc_db_text (rows, 0);
    dimensions = sqlite3_column_int (rows, 1) / sizeof (float);
  }
  return dimensions > 0 ? fc_store_read_embeddings (store, catalogue, model, dimensions) : NULL;
}
