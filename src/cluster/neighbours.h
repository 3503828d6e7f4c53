/* Exact nearest neighbours, by matrix products in blocks: memory stays linear in the rows. */
#pragma once

#include "cluster/graph.h"
#include "cluster/matrix.h"

typedef struct {
  guint index;
  float score; /* the dot product, or minus the squared distance */
} FcNeighbour;

typedef struct {
  guint n_rows, capacity;
  guint *counts;
  FcNeighbour *found; /* capacity for each row, best first */
} FcNeighbours;

typedef enum {
  FC_BY_DOT_PRODUCT,
  FC_BY_DISTANCE,
} FcMetric;

/* For each row of @queries, its @k nearest rows of @base. If the two are one matrix, a row is
 * not its own neighbour, nor one that @excluded (or NULL) joins it to. */
FcNeighbours *fc_neighbours_find (const FcMatrix *queries, const FcMatrix *base, guint k,
    FcMetric metric, const FcGraph *excluded);

/* The same from a square matrix of scores. */
FcNeighbours *fc_neighbours_from_scores (const FcMatrix *scores, guint k, const FcGraph *excluded);

void fc_neighbours_free (FcNeighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcNeighbours, fc_neighbours_free)

static inline FcNeighbour *
fc_neighbours_of (const FcNeighbours *neighbours, guint row)
{
  return neighbours->found + (gsize) row * neighbours->capacity;
}

/* The graph of the scores as they stand. An edge that only one end chose has half its weight. */
FcGraph *fc_neighbours_to_graph (const FcNeighbours *neighbours);
