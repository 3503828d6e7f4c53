/* A quick, seeded run of a fuzz target on mutations of its example. */
#include "../unit/unit.h"
#include "fuzz.h"

#define N_ROUNDS 5000

static void
mutate (GString *input, GRand *random)
{
  static const char *const tokens[] = { "\"", ",", ";", "\t", "\r", "\n", "'", "=", "[", "-", "nan",
    "1e999", "99999999999", "\xc2\xa0", "\xef\xbb\xbf", "\xff\xff\xff\x7f" };
  guint at = below (random, input->len + 1), length = below (random, MIN (input->len - at, 40) + 1);
  g_autofree char *stretch = g_memdup2 (input->str + at, length + 1);
  const char *token = tokens[below (random, G_N_ELEMENTS (tokens))];

  switch (below (random, 6)) {
    case 0:
      g_string_erase (input, at, length);
      break;
    case 1:
      g_string_insert_len (input, below (random, input->len + 1), stretch, length);
      break;
    case 2:
      g_string_insert (input, at, token);
      break;
    case 3:
      g_string_overwrite (input, at, token);
      break;
    case 4:
      g_string_overwrite_len (input, at, &(char){ (char) below (random, 256) }, 1);
      break;
    default:
      g_string_truncate (input, at + length);
  }
}

static void
mutations_are_read_or_refused (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_accepted = 0;

  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr (GString) input = fuzz_example ();
    for (guint i = 0; i <= round % 4; i++)
      mutate (input, random);
    n_accepted += fuzz_parse (input->str, input->len);
  }
  /* Both ways out of the parser have been taken. */
  g_assert_cmpuint (n_accepted, >, N_ROUNDS / 200);
  g_assert_cmpuint (n_accepted, <, N_ROUNDS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (mutations_are_read_or_refused);
  return g_test_run ();
}
