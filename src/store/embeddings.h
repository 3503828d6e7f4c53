/* The tracks' stored vectors. Failures are remembered by the database: check there. */
#pragma once

#include "cluster/matrix.h"
#include "store/catalogue.h"

typedef struct {
  const char *model; /* fc_embedder_id() */
  const float *vector;
  guint dimensions;
} FcEmbedding;

void fc_store_set_embedding (FcStore *store, gint64 row, const FcEmbedding *embedding);

/* A row for each of the catalogue's tracks: its vector by @model, or zero if it has no sound one.
 */
FcMatrix *fc_store_read_embeddings (
    FcStore *store, const FcCatalogue *catalogue, const char *model, guint dimensions);

/* The same, by the model that made the most of them. NULL if there are none. */
FcMatrix *fc_store_read_usual_embeddings (FcStore *store, const FcCatalogue *catalogue);
