/* cluster-file PROBLEM METHOD FEATURES PEOPLE GAP-LIMIT
 *
 * Clusters a problem that problems.py has written, with no video or store in the way. Prints the
 * seconds that took, then each track's cluster, or -1. */
#include "base/order.h"
#include "cast/enums.h"
#include "cluster/cluster.h"

#include <stdio.h>

typedef struct {
  guint32 n_tracks, n_rows, n_columns, n_must, n_cannot, samples_linked;
  float threshold;
} Header;

static void
read_into (void *target, gsize size, FILE *file)
{
  if (size > 0 && fread (target, size, 1, file) != 1)
    g_error ("The problem is cut short");
}

static GArray *
read_array (guint item_size, guint count, FILE *file)
{
  GArray *array = g_array_set_size (g_array_new (FALSE, FALSE, item_size), count);
  read_into (array->data, (gsize) item_size * count, file);
  return array;
}

int
main (int argc, char **argv)
{
  FILE *file = argc == 6 ? fopen (argv[1], "rb") : NULL;
  g_autoptr (GError) error = NULL;
  Header header;

  if (!file)
    g_error ("usage: cluster-file PROBLEM METHOD FEATURES PEOPLE GAP-LIMIT");
  read_into (&header, sizeof header, file);
  FcClusterParams params = { fc_enum_value (FC_TYPE_METHOD, argv[2], FC_METHOD_AUTO),
    (guint) g_ascii_strtoull (argv[4], NULL, 10), (float) g_ascii_strtod (argv[5], NULL) };
  FcFeatures features = fc_enum_value (FC_TYPE_FEATURES, argv[3], FC_FEATURES_EMBEDDING);
  g_autoptr (GArray) tracks = read_array (sizeof (FcProblemTrack), header.n_tracks, file);
  g_autoptr (GArray) must = read_array (sizeof (FcEdge), header.n_must, file);
  g_autoptr (GArray) cannot = read_array (sizeof (FcEdge), header.n_cannot, file);
  gboolean has_symbols = features == FC_FEATURES_HSV_MI;
  g_autoptr (GArray) symbols = read_array (header.n_columns, has_symbols ? header.n_rows : 0, file);
  g_autoptr (FcMatrix) vectors =
      has_symbols ? NULL : fc_matrix_new (header.n_rows, header.n_columns);
  if (vectors)
    read_into (vectors->values, sizeof (float) * header.n_rows * header.n_columns, file);
  fclose (file);

  FcProblem problem = { .features = features,
    .vectors = vectors,
    .symbols = { (guint8 *) symbols->data, header.n_columns, symbols->len },
    .threshold = header.threshold,
    .tracks = tracks,
    .must = must,
    .cannot = cannot,
    .samples_linked = header.samples_linked != 0 };
  gint64 started = g_get_monotonic_time ();
  g_autofree guint *labels = fc_cluster (&problem, &params, &error);
  if (!labels)
    g_error ("%s", error->message);
  printf ("%f\n", (double) (g_get_monotonic_time () - started) / G_USEC_PER_SEC);
  for (guint i = 0; i < tracks->len; i++)
    printf ("%d\n", (int) labels[i]);
  return 0;
}
