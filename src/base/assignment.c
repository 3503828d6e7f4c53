/* Shortest augmenting paths with potentials (Jonker and Volgenant): O(rows^2 columns). */
#include "base/assignment.h"

#include <math.h>

typedef struct {
  const float *costs;
  gsize row_step, column_step; /* swapped to transpose: the solver needs rows <= columns */
  guint n_columns;
  float limit;
  double *row_potential, *column_potential;
  int *row_of; /* by column, and one spare column from which each path starts */
} Solver;

static void
add_row (Solver *solver, int new_row)
{
  guint n = solver->n_columns, column = n;
  g_autofree double *slack = g_new (double, n);
  g_autofree guint *came_from = g_new0 (guint, n);
  g_autofree gboolean *visited = g_new0 (gboolean, n + 1);

  for (guint j = 0; j < n; j++)
    slack[j] = INFINITY;
  solver->row_of[n] = new_row;
  for (int row; (row = solver->row_of[column]) != FC_UNASSIGNED;) {
    guint nearest = n;
    double step = INFINITY;
    visited[column] = TRUE;
    for (guint j = 0; j < n; j++) {
      if (visited[j])
        continue;
      float cost = solver->costs[row * solver->row_step + j * solver->column_step];
      double reduced =
          MIN (cost, solver->limit) - solver->row_potential[row] - solver->column_potential[j];
      if (reduced < slack[j]) {
        slack[j] = reduced;
        came_from[j] = column;
      }
      if (slack[j] < step) {
        step = slack[j];
        nearest = j;
      }
    }
    for (guint j = 0; j <= n; j++) {
      if (visited[j]) {
        solver->row_potential[solver->row_of[j]] += step;
        solver->column_potential[j] -= step;
      } else if (j < n) {
        slack[j] -= step;
      }
    }
    column = nearest;
  }
  for (; column != n; column = came_from[column])
    solver->row_of[column] = solver->row_of[came_from[column]];
}

int *
fc_assign (const float *costs, guint n_rows, guint n_columns, float limit)
{
  gboolean transposed = n_rows > n_columns;
  guint n_few = MIN (n_rows, n_columns), n_many = MAX (n_rows, n_columns);
  g_autofree double *row_potential = g_new0 (double, n_few + 1);
  g_autofree double *column_potential = g_new0 (double, n_many + 1);
  g_autofree int *row_of = g_new (int, n_many + 1);
  Solver solver = { costs, transposed ? 1 : n_columns, transposed ? n_columns : 1, n_many, limit,
    row_potential, column_potential, row_of };
  int *column_of = g_new (int, n_rows + 1);

  for (guint j = 0; j <= n_many; j++)
    row_of[j] = FC_UNASSIGNED;
  for (guint i = 0; i <= n_rows; i++)
    column_of[i] = FC_UNASSIGNED;
  for (guint i = 0; i < n_few; i++)
    add_row (&solver, (int) i);
  for (int j = 0; j < (int) n_many; j++) {
    int row = transposed ? j : row_of[j], column = transposed ? row_of[j] : j;
    if (row_of[j] != FC_UNASSIGNED && costs[(gsize) row * n_columns + column] < limit)
      column_of[row] = column;
  }
  return column_of;
}
