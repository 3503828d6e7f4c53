#include "cluster/measures.h"

#include "base/assignment.h"

#include <math.h>

static double
entropy (const float *counts, gsize length, double total)
{
  double sum = 0;
  for (gsize i = 0; i < length; i++)
    sum -= counts[i] > 0 ? counts[i] / total * log (counts[i] / total) : 0;
  return sum;
}

static double
best_match (const FcMatrix *counts, guint n_rows, int **person_of)
{
  g_autoptr (FcMatrix) costs = fc_matrix_copy (counts);
  double matched = 0;

  fc_scale (costs->values, -1, n_rows * costs->columns);
  g_autofree int *match = fc_assign (costs->values, n_rows, costs->columns, 0);
  for (guint row = 0; row < n_rows; row++)
    matched += match[row] == FC_UNASSIGNED ? 0 : fc_matrix_row (counts, row)[match[row]];
  if (person_of)
    *person_of = g_steal_pointer (&match);
  return matched;
}

FcMeasures
fc_measure (const FcMatrix *counts, guint n_matchable, int **person_of)
{
  guint n_clusters = counts->rows, n_people = counts->columns;
  g_autofree float *cluster_sizes = g_new0 (float, n_clusters);
  g_autofree float *person_sizes = g_new0 (float, n_people);
  g_autofree double *merged_size = g_new0 (double, n_people);
  g_autofree double *merged_right = g_new0 (double, n_people);
  FcMeasures measures = { .matched = best_match (counts, n_matchable, person_of) };
  double total = 0, precision = 0, recall = 0;

  for (guint cluster = 0; cluster < n_clusters; cluster++) {
    const float *row = fc_matrix_row (counts, cluster);
    guint majority = 0;
    for (guint person = 0; person < n_people; person++) {
      cluster_sizes[cluster] += row[person];
      person_sizes[person] += row[person];
      majority = row[person] > row[majority] ? person : majority;
    }
    total += cluster_sizes[cluster];
    measures.purity += row[majority];
    if (cluster < n_matchable) {
      merged_size[majority] += cluster_sizes[cluster];
      merged_right[majority] += row[majority];
    }
  }
  for (guint cluster = 0; cluster < n_clusters; cluster++) {
    for (guint person = 0; person < n_people; person++) {
      double count = fc_matrix_row (counts, cluster)[person];
      precision += count > 0 ? count * count / cluster_sizes[cluster] / total : 0;
      recall += count > 0 ? count * count / person_sizes[person] / total : 0;
    }
  }
  for (guint person = 0; person < n_people; person++)
    if (merged_right[person] > 0)
      measures.merged_f += person_sizes[person] / total * 2 * merged_right[person] /
          (merged_size[person] + person_sizes[person]);

  double marginals =
      entropy (cluster_sizes, n_clusters, total) + entropy (person_sizes, n_people, total);
  double joint = entropy (counts->values, (gsize) n_clusters * n_people, total);
  measures.nmi = marginals > 0 ? 2 * (marginals - joint) / marginals : 1;
  measures.bcubed_f = 2 * precision * recall / (precision + recall);
  measures.purity /= total;
  return measures;
}
