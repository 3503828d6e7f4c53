/* What must hold for every method with every feature. Each test runs once for each pair. */
#include "cast/enums.h"
#include "cast/settings.h"
#include "cluster/cluster.h"
#include "unit.h"

#define N_PEOPLE 4
#define N_TRACKS 28
#define DIMENSIONS 96
#define N_SYMBOLS 576
#define N_SEEDS 3

typedef struct {
  FcMethod method;
  FcFeatures features;
} Choice;

/* Track i is person i % N_PEOPLE. */
typedef struct {
  const Choice *choice;
  guint n_tracks, n_samples; /* samples of a track */
  FcMatrix *vectors;
  guint8 *symbols;
  GArray *must, *cannot;
  guint truth[N_TRACKS];
} Cast;

static void
cast_clear (Cast *cast)
{
  g_free (cast->vectors);
  g_free (cast->symbols);
  g_array_unref (cast->must);
  g_array_unref (cast->cannot);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cast, cast_clear)

/* @noise, from 0 to 1, is the share of a sample that is not its person's. */
static Cast
cast_new (const Choice *choice, GRand *random, guint n_tracks, float noise)
{
  guint n_samples = choice->features == FC_FEATURES_EMBEDDING ? 1 : 2,
        n_rows = n_tracks * n_samples;
  g_autoptr (FcMatrix) faces = random_directions (random, N_PEOPLE, DIMENSIONS);
  Cast cast = { choice, n_tracks, n_samples, random_directions (random, n_rows, DIMENSIONS),
    g_malloc ((gsize) n_rows * N_SYMBOLS), fc_array_new (FcEdge), fc_array_new (FcEdge), { 0 } };

  for (guint row = 0; row < n_rows; row++) {
    guint person = cast.truth[row / n_samples] = row / n_samples % N_PEOPLE;
    g_autoptr (GRand) colours = g_rand_new_with_seed (person);
    fc_scale (fc_matrix_row (cast.vectors, row), noise, DIMENSIONS);
    fc_add_scaled (
        fc_matrix_row (cast.vectors, row), 1 - noise, fc_matrix_row (faces, person), DIMENSIONS);
    for (guint i = 0; i < N_SYMBOLS; i++) {
      guint own = below (colours, 256);
      cast.symbols[row * N_SYMBOLS + i] =
          (guint8) ((between (random, 0, 1) < noise / 2 ? below (random, 256) : own) & 0x33);
    }
  }
  fc_matrix_normalise_rows (cast.vectors);
  return cast;
}

static GArray *
moved_links (const GArray *links, const guint *place)
{
  GArray *moved = fc_array_new (FcEdge);
  for (guint i = 0; i < links->len; i++) {
    const FcEdge *link = fc_array_at (links, FcEdge, i);
    fc_edges_add (moved, place[link->a], place[link->b], link->weight);
  }
  return moved;
}

/* Each track's label, after handing the tracks over in an order from @shuffle, if there is one. */
static guint *
cluster (const Cast *cast, guint people, GRand *shuffle)
{
  guint place[N_TRACKS], n = cast->n_tracks;
  g_autoptr (GArray) tracks = g_array_set_size (fc_array_new (FcProblemTrack), n);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < n; i++) {
    guint other = shuffle ? below (shuffle, i + 1) : i;
    place[i] = i;
    place[i] = place[other];
    place[other] = i;
  }
  for (guint i = 0; i < n; i++)
    *fc_array_at (tracks, FcProblemTrack, place[i]) =
        (FcProblemTrack){ .first_row = i * cast->n_samples,
          .n_rows = cast->n_samples,
          .quality = 0.9F,
          .seconds = (float) (1 + i % 3) };
  g_autoptr (GArray) must = moved_links (cast->must, place);
  g_autoptr (GArray) cannot = moved_links (cast->cannot, place);
  FcProblem problem = { .features = cast->choice->features,
    .vectors = cast->choice->features == FC_FEATURES_HSV_MI ? NULL : cast->vectors,
    .symbols = { cast->symbols, N_SYMBOLS, cast->vectors->rows },
    .threshold = 0.4F,
    .tracks = tracks,
    .must = must,
    .cannot = cannot,
    .samples_linked = TRUE };
  FcClusterParams params = { cast->choice->method, people, fc_settings_defaults.cluster.gap_limit };
  g_autofree guint *labels = fc_cluster (&problem, &params, &error);

  g_assert_no_error (error);
  guint *result = g_new0 (guint, N_TRACKS);
  for (guint i = 0; i < n; i++) {
    result[i] = labels[place[i]];
    g_assert_cmpuint (result[i], <, people ? MIN (people, n) : n);
  }
  return result;
}

static void
add_random_links (GArray *links, GRand *random, guint count)
{
  for (guint i = 0; i < count; i++) {
    guint a = below (random, N_TRACKS);
    fc_edges_add (links, a, (a + 1 + below (random, N_TRACKS - 1)) % N_TRACKS, 1);
  }
}

static void
clear_people_are_found (gconstpointer choice)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_auto (Cast) cast = cast_new (choice, random, N_TRACKS, 0.25F);
    for (guint people = 0; people <= N_PEOPLE; people += N_PEOPLE) {
      g_autofree guint *labels = cluster (&cast, people, NULL);
      g_assert_true (is_same_partition (labels, cast.truth, N_TRACKS));
    }
  }
}

/* So noisy that the result hangs on small things. */
static void
the_order_of_tracks_does_not_matter (gconstpointer choice)
{
  for (guint seed = 0; seed < 2 * N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_auto (Cast) cast = cast_new (choice, random, N_TRACKS, seed < N_SEEDS ? 0.55F : 0.9F);
    add_random_links (cast.must, random, 3);
    add_random_links (cast.cannot, random, 10);
    g_autofree guint *labels = cluster (&cast, seed % 2 * 5, NULL);
    g_autofree guint *shuffled = cluster (&cast, seed % 2 * 5, random);
    g_assert_true (is_same_partition (labels, shuffled, N_TRACKS));
  }
}

static void
must_links_hold_even_against_cannot_links (gconstpointer choice)
{
  for (guint seed = 0; seed < 2 * N_SEEDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_auto (Cast) cast = cast_new (choice, random, N_TRACKS, 0.3F);
    add_random_links (cast.must, random, 1 + 8 * seed);
    add_random_links (cast.cannot, random, 10);
    g_array_append_vals (cast.cannot, cast.must->data, cast.must->len);
    g_autofree guint *labels = cluster (&cast, seed % 2 * N_PEOPLE, NULL);
    for (guint i = 0; i < cast.must->len; i++)
      g_assert_cmpuint (labels[fc_array_at (cast.must, FcEdge, i)->a], ==,
          labels[fc_array_at (cast.must, FcEdge, i)->b]);
  }
}

static void
more_people_than_tracks_gives_one_each (gconstpointer choice)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint n_tracks = 0; n_tracks <= 6; n_tracks++) {
    g_auto (Cast) cast = cast_new (choice, random, n_tracks, 0.2F);
    g_autofree guint *labels = cluster (&cast, 9, NULL);
    g_assert_true (is_same_partition (labels, (const guint[]){ 0, 1, 2, 3, 4, 5 }, n_tracks));
  }
}

static void
one_track_is_one_person (gconstpointer choice)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (Cast) cast = cast_new (choice, random, 1, 0.2F);
  g_autofree guint *labels = cluster (&cast, 0, NULL);
  g_assert_cmpuint (labels[0], ==, 0);
}

static void
identical_samples_are_one_person (gconstpointer choice)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (Cast) cast = cast_new (choice, random, N_TRACKS, 0);

  for (guint row = 1; row < cast.vectors->rows; row++) {
    memcpy (fc_matrix_row (cast.vectors, row), cast.vectors->values, DIMENSIONS * sizeof (float));
    memcpy (cast.symbols + (gsize) row * N_SYMBOLS, cast.symbols, N_SYMBOLS);
  }
  g_free (cluster (&cast, 3, NULL));
  g_autofree guint *labels = cluster (&cast, 0, NULL);
  g_assert_true (is_same_partition (labels, (const guint[N_TRACKS]){ 0 }, N_TRACKS));
}

/* Flat crops, or grey footage for colours; and links that leave the graph no edge at all. Any
 * labels in range will do, which cluster() checks. */
static void
no_evidence_still_gives_labels (gconstpointer choice)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (Cast) flat = cast_new (choice, random, N_TRACKS, 0);
  g_auto (Cast) apart = cast_new (choice, random, N_TRACKS, 0.2F);

  fc_scale (flat.vectors->values, 0, flat.vectors->rows * DIMENSIONS);
  memset (flat.symbols, 0, (gsize) flat.vectors->rows * N_SYMBOLS);
  for (guint a = 0; a < N_TRACKS; a++)
    for (guint b = 0; b < a; b++)
      fc_edges_add (apart.cannot, a, b, 1);
  for (guint people = 0; people <= 3; people += 3) {
    g_free (cluster (&flat, people, NULL));
    g_free (cluster (&apart, people, NULL));
  }
}

#define PROPERTY(function) \
  { \
#function, function \
  }

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    GTestDataFunc function;
  } properties[] = {
    PROPERTY (clear_people_are_found),
    PROPERTY (the_order_of_tracks_does_not_matter),
    PROPERTY (must_links_hold_even_against_cannot_links),
    PROPERTY (more_people_than_tracks_gives_one_each),
    PROPERTY (one_track_is_one_person),
    PROPERTY (identical_samples_are_one_person),
    PROPERTY (no_evidence_still_gives_labels),
  };

  g_test_init (&argc, &argv, NULL);
  for (FcMethod method = FC_METHOD_AUTO; method <= FC_METHOD_SPECTRAL; method++) {
    for (FcFeatures features = FC_FEATURES_EMBEDDING; features <= FC_FEATURES_HSV_MI; features++) {
      for (gsize i = 0; i < G_N_ELEMENTS (properties); i++) {
        g_autofree char *path = g_strdup_printf ("/%s/%s/%s", properties[i].name,
            fc_enum_nick (FC_TYPE_METHOD, method), fc_enum_nick (FC_TYPE_FEATURES, features));
        g_test_add_data_func_full (path, g_memdup2 (&(Choice){ method, features }, sizeof (Choice)),
            properties[i].function, g_free);
      }
    }
  }
  return g_test_run ();
}
