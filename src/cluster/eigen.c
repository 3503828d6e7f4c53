/* L's lowest eigenvectors are the highest of A = D^-1/2 W D^-1/2, whose spectrum is in [-1, 1].
 * The trivial one, u, is sent to the bottom by working on A - 2 u u'.
 *
 * Small graphs go to LAPACK whole. Large ones use subspace iteration with a Chebyshev filter
 * (Zhou and Saad, 2007). Lanczos, as in ARPACK, suits them less: a cast's graph is in near-separate
 * pieces, so the top eigenvalue is repeated hundreds of times, and a single starting vector finds
 * each copy only through rounding. A block finds them together, in matrix products. */
#include "cluster/eigen.h"

#include "base/error.h"
#include "base/parallel.h"

#include <lapacke.h>
#include <math.h>

#define DENSE_NODES 128
#define MAX_ROUNDS 12
#define TOLERANCE 1e-3F /* on |A x - lambda x| */
/* A filter may raise the top of the spectrum this far over the rest: floats can undo no more. */
#define MAX_GAIN 300.0
#define MAX_DEGREE 40
#define BLOCK_ROWS 512

typedef struct {
  const FcGraph *graph;
  float *weights; /* A's, edge by edge */
  FcMatrix *trivial;
} Operator;

static Operator
operator_new (const FcGraph *graph)
{
  guint n = graph->n_nodes;
  Operator a = { graph, g_new (float, graph->first[n] + 1), fc_matrix_new (n, 1) };
  float *roots = a.trivial->values;

  for (guint i = 0; i < n; i++)
    roots[i] = sqrtf (fc_graph_degree (graph, i));
  for (guint i = 0; i < n; i++)
    fc_graph_for_edges (graph, i, edge)
      a.weights[edge] = graph->weights[edge] / roots[i] / roots[graph->neighbours[edge]];
  fc_normalise (roots, n);
  return a;
}

/* Replaces the symmetric @matrix's rows with its eigenvectors, the highest first. */
static gboolean
decompose (FcMatrix *matrix, float *eigenvalues, GError **error)
{
  int n = (int) matrix->rows;
  fc_scale (matrix->values, -1, matrix->rows * matrix->rows);
  int status = LAPACKE_ssyevd (LAPACK_COL_MAJOR, 'V', 'U', n, matrix->values, n, eigenvalues);
  fc_scale (eigenvalues, -1, matrix->rows);
  return status == 0 ||
      fc_fail (error, FC_ERROR_NUMERIC, "The eigensolver failed (LAPACK status %d)", status);
}

static FcMatrix *
first_rows_as_columns (const FcMatrix *matrix, guint count)
{
  FcMatrix *result = fc_matrix_new (matrix->columns, count);
  for (guint i = 0; i < count; i++)
    for (guint j = 0; j < matrix->columns; j++)
      fc_matrix_row (result, j)[i] = fc_matrix_row (matrix, i)[j];
  return result;
}

static FcMatrix *
solve_dense (const Operator *a, guint count, GError **error)
{
  guint n = a->graph->n_nodes;
  g_autoptr (FcMatrix) dense = fc_matrix_new (n, n);
  g_autofree float *eigenvalues = g_new (float, n);

  for (guint i = 0; i < n; i++) {
    fc_graph_for_edges (a->graph, i, edge)
      fc_matrix_row (dense, i)[a->graph->neighbours[edge]] = a->weights[edge];
    /* Below -1, so that it cannot tie with a bipartite graph's last. */
    fc_add_scaled (fc_matrix_row (dense, i), -3 * a->trivial->values[i], a->trivial->values, n);
  }
  return decompose (dense, eigenvalues, error) ? first_rows_as_columns (dense, count) : NULL;
}

/* out = gain * (A in) + shift * in + keep * out */
typedef struct {
  const Operator *a;
  const FcMatrix *in;
  FcMatrix *out;
  float gain, shift, keep;
  const float *along_trivial;
} Step;

__attribute__ ((target_clones ("avx2", "default"))) static void
step_block (guint block, gpointer data)
{
  const Step *step = data;
  const FcGraph *graph = step->a->graph;
  guint width = step->in->columns;

  for (guint i = block * BLOCK_ROWS; i < MIN ((block + 1) * BLOCK_ROWS, graph->n_nodes); i++) {
    float *restrict out = fc_matrix_row (step->out, i);
    const float *own = fc_matrix_row (step->in, i);
    float deflation = -2 * step->gain * step->a->trivial->values[i];
    for (guint j = 0; j < width; j++)
      out[j] = step->keep * out[j] + step->shift * own[j] + deflation * step->along_trivial[j];
    fc_graph_for_edges (graph, i, edge) {
      const float *other = fc_matrix_row (step->in, graph->neighbours[edge]);
      float weight = step->gain * step->a->weights[edge];
      for (guint j = 0; j < width; j++)
        out[j] += weight * other[j];
    }
  }
}

static void
apply (Step step)
{
  g_autofree float *along_trivial = g_new0 (float, step.in->columns);
  guint n = step.in->rows, n_blocks = (n + BLOCK_ROWS - 1) / BLOCK_ROWS;

  for (guint i = 0; i < n; i++)
    fc_add_scaled (
        along_trivial, step.a->trivial->values[i], fc_matrix_row (step.in, i), step.in->columns);
  step.along_trivial = along_trivial;
  fc_parallel_for (n_blocks, step_block, &step);
}

/* Multiplies *@block by the Chebyshev polynomial that stays within 1 on [-1, @edge]. */
static void
filter (const Operator *a, FcMatrix **block, float edge)
{
  float half_width = (edge + 1) / 2, middle = (edge - 1) / 2;
  int degree = (int) CLAMP (acosh (MAX_GAIN) / acosh ((1.0 - middle) / half_width), 1, MAX_DEGREE);
  FcMatrix *older = fc_matrix_new ((*block)->rows, (*block)->columns);

  for (int i = 0; i < degree; i++) {
    float gain = (i == 0 ? 1.0F : 2.0F) / half_width;
    apply ((Step){ a, *block, older, gain, -gain * middle, -1, NULL });
    FcMatrix *newer = older;
    older = *block;
    *block = newer;
  }
  g_free (older);
}

/* Turns *@block into the best approximations to eigenvectors that its span holds. */
static gboolean
rayleigh_ritz (const Operator *a, FcMatrix **block, float *eigenvalues, GError **error)
{
  guint width = (*block)->columns;
  int n = (int) width;
  g_autoptr (FcMatrix) image = fc_matrix_new ((*block)->rows, width);

  apply (
      (Step){ a, *block, image, -1, 0, 0, NULL }); /* negated, so that LAPACK's first is highest */
  g_autoptr (FcMatrix) projected = fc_matrix_inner (*block, image);
  g_autoptr (FcMatrix) gram = fc_matrix_inner (*block, *block);
  g_clear_pointer (&image, g_free);
  for (guint i = 0; i < width; i++)
    fc_matrix_row (gram, i)[i] *= 1 + 1e-5F; /* keeps it positive definite through rounding */
  int status = LAPACKE_ssygvd (
      LAPACK_COL_MAJOR, 1, 'V', 'U', n, projected->values, n, gram->values, n, eigenvalues);
  if (status != 0)
    return fc_fail (error, FC_ERROR_NUMERIC, "The eigensolver failed (LAPACK status %d)", status);
  fc_scale (eigenvalues, -1, width);

  g_autoptr (FcMatrix) rotation = first_rows_as_columns (projected, width);
  g_autoptr (FcMatrix) old = *block;
  *block = fc_matrix_multiply (old, rotation);
  return TRUE;
}

static float
worst_residual (const Operator *a, const FcMatrix *block, const float *eigenvalues, guint count)
{
  g_autoptr (FcMatrix) image = fc_matrix_new (block->rows, block->columns);
  g_autofree float *squared = g_new0 (float, count);
  float worst = 0;

  apply ((Step){ a, block, image, 1, 0, 0, NULL });
  for (guint i = 0; i < block->rows; i++) {
    for (guint j = 0; j < count; j++) {
      float residual = fc_matrix_row (image, i)[j] - eigenvalues[j] * fc_matrix_row (block, i)[j];
      squared[j] += residual * residual;
    }
  }
  for (guint j = 0; j < count; j++)
    worst = MAX (worst, squared[j]);
  return sqrtf (worst);
}

static FcMatrix *
solve_iteratively (const Operator *a, guint count, guint width, GError **error)
{
  guint n = a->graph->n_nodes;
  g_autoptr (FcMatrix) block = fc_matrix_new (n, width);
  g_autofree float *eigenvalues = g_new0 (float, width);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  /* Hundreds of vectors are wanted for their span, which settles long before each one does. */
  float tolerance = TOLERANCE * sqrtf ((float) count), edge = 0.5F;

  for (gsize i = 0; i < (gsize) n * width; i++)
    block->values[i] = (float) g_rand_int (random) / (float) G_MAXUINT32 - 0.5F;
  for (int round = 0; round < MAX_ROUNDS; round++) {
    filter (a, &block, edge);
    if (!rayleigh_ritz (a, &block, eigenvalues, error))
      return NULL;
    if (worst_residual (a, block, eigenvalues, count) < tolerance)
      break;
    edge = CLAMP (eigenvalues[width - 1], -0.9F, 0.99F);
  }

  FcMatrix *result = fc_matrix_new (n, count);
  for (guint i = 0; i < n; i++)
    memcpy (fc_matrix_row (result, i), fc_matrix_row (block, i), count * sizeof (float));
  return result;
}

FcMatrix *
fc_laplacian_eigenvectors (const FcGraph *graph, guint count, GError **error)
{
  Operator a = operator_new (graph);
  guint width = (count + count / 8 + 14) / 8 * 8; /* spare vectors speed up the last wanted ones */
  FcMatrix *result = graph->n_nodes <= MAX (DENSE_NODES, 4 * width)
      ? solve_dense (&a, count, error)
      : solve_iteratively (&a, count, width, error);
  g_free (a.weights);
  g_free (a.trivial);
  return result;
}
