#include "cluster/sparse.h"

#include "base/order.h"
#include "base/parallel.h"

#include <math.h>

/* On the optimality conditions. Near-identical faces converge slowly, hence the bound on steps. */
#define TOLERANCE 1e-4F
#define MAX_STEPS 3000
/* W is at most 2. */
#define MUST_LINK_WEIGHT 3.0F

typedef struct {
  const FcMatrix *faces;
  const FcSparseParams *params;
  FcNeighbours *codes; /* come in as candidates with their cosines */
} Coding;

/* The best value of a coefficient, all others held. Faces have length 1. */
static float
shrink (float value, const FcSparseParams *params)
{
  float above = MAX (value - params->penalty, 0);
  return params->non_negative ? above : above + MIN (value + params->penalty, 0);
}

static void
encode (guint face, gpointer data)
{
  const Coding *coding = data;
  const FcMatrix *faces = coding->faces;
  FcNeighbour *candidates = fc_neighbours_of (coding->codes, face);
  guint count = coding->codes->counts[face], n_used = 0;
  g_autofree float *code = g_new0 (float, count + 1);
  g_autofree float *with_residual = g_new (float, count + 1);
  /* Rows of the candidates' Gram matrix, made only for those that are tried. */
  g_autofree float *gram = g_new (float, (gsize) count *count + 1);
  g_autofree gboolean *has_row = g_new0 (gboolean, count + 1);

  for (guint j = 0; j < count; j++)
    with_residual[j] = candidates[j].score;
  for (int step = 0; step < MAX_STEPS; step++) {
    float change = 0;
    guint worst = 0;
    for (guint j = 0; j < count; j++) {
      float wanted = shrink (code[j] + with_residual[j], coding->params) - code[j];
      if (fabsf (wanted) > fabsf (change)) {
        change = wanted;
        worst = j;
      }
    }
    if (fabsf (change) < TOLERANCE)
      break;
    float *row = gram + (gsize) worst * count;
    for (guint j = 0; !has_row[worst] && j < count; j++)
      row[j] = fc_dot (fc_matrix_row (faces, candidates[worst].index),
          fc_matrix_row (faces, candidates[j].index), faces->columns);
    has_row[worst] = TRUE;
    code[worst] += change;
    fc_add_scaled (with_residual, -change, row, count);
  }
  for (guint j = 0; j < count; j++)
    if (code[j] != 0)
      candidates[n_used++] = (FcNeighbour){ candidates[j].index, code[j] };
  coding->codes->counts[face] = n_used;
}

FcNeighbours *
fc_sparse_represent (const FcMatrix *faces, const FcGraph *linked, const FcSparseParams *params)
{
  Coding coding = { faces, params,
    fc_neighbours_find (faces, faces, params->candidates, FC_BY_DOT_PRODUCT, linked) };
  fc_parallel_for (faces->rows, encode, &coding);
  return coding.codes;
}

FcGraph *
fc_sparse_affinity (const FcNeighbours *codes, const GArray *must)
{
  g_autoptr (GArray) edges = fc_array_new (FcEdge);

  for (guint face = 0; face < codes->n_rows; face++) {
    const FcNeighbour *code = fc_neighbours_of (codes, face);
    float largest = 0;
    for (guint i = 0; i < codes->counts[face]; i++)
      largest = MAX (largest, fabsf (code[i].score));
    for (guint i = 0; i < codes->counts[face]; i++)
      fc_edges_add (edges, face, code[i].index, fabsf (code[i].score) / largest);
  }
  for (guint i = 0; must && i < must->len; i++)
    fc_edges_add (edges, fc_array_at (must, FcEdge, i)->a, fc_array_at (must, FcEdge, i)->b,
        MUST_LINK_WEIGHT);
  return fc_graph_new (codes->n_rows, edges);
}
