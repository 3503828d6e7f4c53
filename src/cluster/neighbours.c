#include "cluster/neighbours.h"

#include "base/order.h"
#include "base/parallel.h"

#include <cblas.h>
#include <math.h>

/* A block of scores fits the second-level cache. */
#define BLOCK_QUERIES 192
#define BLOCK_BASE 768

typedef struct {
  const FcMatrix *queries, *base;
  const FcGraph *excluded;
  float *squared_lengths; /* of the base's rows, when searching by distance */
  FcNeighbours *result;
} Search;

static FcNeighbours *
neighbours_new (guint n_rows, guint capacity)
{
  FcNeighbours *neighbours = g_new (FcNeighbours, 1);
  capacity = MAX (capacity, 1);
  *neighbours = (FcNeighbours){ n_rows, capacity, g_new0 (guint, n_rows + 1),
    g_new0 (FcNeighbour, (gsize) n_rows * capacity + 1) };
  return neighbours;
}

void
fc_neighbours_free (FcNeighbours *neighbours)
{
  g_free (neighbours->counts);
  g_free (neighbours->found);
  g_free (neighbours);
}

/* Offers @row the @count base rows from @first. */
static void
offer (const Search *search, guint row, const float *scores, guint first, guint count)
{
  FcNeighbour *best = fc_neighbours_of (search->result, row);
  guint capacity = search->result->capacity, *n_best = &search->result->counts[row];
  float floor = *n_best == capacity ? best[capacity - 1].score : -INFINITY;

  for (guint i = 0; i < count; i++) {
    if (G_LIKELY (!(scores[i] > floor)) || (search->queries == search->base && first + i == row) ||
        (search->excluded && fc_graph_weight (search->excluded, row, first + i) > 0))
      continue;
    guint place = *n_best < capacity ? (*n_best)++ : capacity - 1;
    for (; place > 0 && best[place - 1].score < scores[i]; place--)
      best[place] = best[place - 1];
    best[place] = (FcNeighbour){ first + i, scores[i] };
    if (*n_best == capacity)
      floor = best[capacity - 1].score;
  }
}

static void
search_block (guint block, gpointer data)
{
  const Search *search = data;
  guint first_query = block * BLOCK_QUERIES, dimensions = search->base->columns;
  guint n_queries = MIN (BLOCK_QUERIES, search->queries->rows - first_query);
  g_autoptr (FcMatrix) scores = fc_matrix_new (n_queries, MIN (BLOCK_BASE, search->base->rows));

  for (guint first = 0; first < search->base->rows; first += BLOCK_BASE) {
    guint count = MIN (BLOCK_BASE, search->base->rows - first);
    cblas_sgemm (CblasRowMajor, CblasNoTrans, CblasTrans, (int) n_queries, (int) count,
        (int) dimensions, search->squared_lengths ? 2 : 1,
        fc_matrix_row (search->queries, first_query), (int) dimensions,
        fc_matrix_row (search->base, first), (int) dimensions, 0, scores->values,
        (int) scores->columns);
    for (guint i = 0; i < n_queries; i++) {
      if (search->squared_lengths)
        fc_add_scaled (fc_matrix_row (scores, i), -1, search->squared_lengths + first, count);
      offer (search, first_query + i, fc_matrix_row (scores, i), first, count);
    }
  }
  for (guint row = first_query; search->squared_lengths && row < first_query + n_queries; row++) {
    const float *query = fc_matrix_row (search->queries, row);
    float squared_length = fc_dot (query, query, dimensions);
    FcNeighbour *best = fc_neighbours_of (search->result, row);
    for (guint i = 0; i < search->result->counts[row]; i++)
      best[i].score = MIN (best[i].score - squared_length, 0);
  }
}

FcNeighbours *
fc_neighbours_find (const FcMatrix *queries, const FcMatrix *base, guint k, FcMetric metric,
    const FcGraph *excluded)
{
  g_autofree float *squared_lengths =
      metric == FC_BY_DISTANCE ? g_new (float, base->rows + 1) : NULL;
  Search search = { queries, base, excluded, squared_lengths,
    neighbours_new (queries->rows, MIN (k, base->rows)) };

  for (guint i = 0; squared_lengths && i < base->rows; i++)
    squared_lengths[i] = fc_dot (fc_matrix_row (base, i), fc_matrix_row (base, i), base->columns);
  fc_parallel_for ((queries->rows + BLOCK_QUERIES - 1) / BLOCK_QUERIES, search_block, &search);
  return search.result;
}

FcNeighbours *
fc_neighbours_from_scores (const FcMatrix *scores, guint k, const FcGraph *excluded)
{
  Search search = { scores, scores, excluded, NULL,
    neighbours_new (scores->rows, MIN (k, scores->rows)) };
  for (guint row = 0; row < scores->rows; row++)
    offer (&search, row, fc_matrix_row (scores, row), 0, scores->columns);
  return search.result;
}

FcGraph *
fc_neighbours_to_graph (const FcNeighbours *neighbours)
{
  g_autoptr (GArray) edges = fc_array_new (FcEdge);
  for (guint row = 0; row < neighbours->n_rows; row++) {
    const FcNeighbour *best = fc_neighbours_of (neighbours, row);
    for (guint i = 0; i < neighbours->counts[row]; i++)
      fc_edges_add (edges, row, best[i].index, best[i].score / 2);
  }
  return fc_graph_new (neighbours->n_rows, edges);
}
