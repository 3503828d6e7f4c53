/* Which clusters become people. */
#include "cluster/cluster.h"
#include "unit.h"

#define DIMENSIONS 256
#define N_ALIKE 6
#define CLEAR 0.9F
#define POOR 0.4F

/* The person of tracks of @quality that lie round @centre, which must all be the same. */
static guint
person_of_tracks_near (const float *centre, const float *blur, float quality, guint people)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (FcMatrix) vectors = random_directions (random, N_ALIKE, DIMENSIONS);
  g_autoptr (GArray) tracks = fc_array_new (FcProblemTrack);
  g_autoptr (GArray) no_links = fc_array_new (FcEdge);

  for (guint i = 0; i < N_ALIKE; i++) {
    FcProblemTrack track = { .first_row = i, .n_rows = 1, .quality = quality, .seconds = 2 };
    g_array_append_val (tracks, track);
    fc_add_scaled (fc_matrix_row (vectors, i), 1, centre, DIMENSIONS);
  }
  fc_matrix_normalise_rows (vectors);
  FcProblem problem = { .features = FC_FEATURES_EMBEDDING,
    .vectors = vectors,
    .threshold = 0.36F,
    .tracks = tracks,
    .must = no_links,
    .cannot = no_links,
    .blur = blur };
  g_autofree guint *labels = fc_cluster (&problem, &(FcClusterParams){ .people = people }, NULL);

  for (guint i = 1; i < N_ALIKE; i++)
    g_assert_cmpuint (labels[i], ==, labels[0]);
  return labels[0];
}

static void
poor_faces_that_share_only_their_blur_are_nobody (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (FcMatrix) places = random_directions (random, 2, DIMENSIONS);
  const float *blur = fc_matrix_row (places, 0), *face = fc_matrix_row (places, 1);

  g_assert_cmpuint (person_of_tracks_near (blur, blur, POOR, 0), ==, FC_NOBODY);
  g_assert_cmpuint (person_of_tracks_near (face, blur, POOR, 0), ==, 0);
  g_assert_cmpuint (person_of_tracks_near (blur, blur, CLEAR, 0), ==, 0);
  g_assert_cmpuint (person_of_tracks_near (blur, blur, POOR, 1), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (poor_faces_that_share_only_their_blur_are_nobody);
  return g_test_run ();
}
