/* The vector kernels against their plain twins. Arrays are exactly as long as the header says, so
 * that the sanitizers see any overrun. */
#include "vision/kernels.h"
#include "unit.h"

#define MAX_COUNT 70

static gboolean
skip_without_vectors (void)
{
  if (fc_kernels () == &fc_kernels_plain)
    g_test_skip ("this processor runs the plain kernels");
  return fc_kernels () == &fc_kernels_plain;
}

/* Laid out as gather() wants them; for one sample, that is as the blends do. */
static gint32 *
random_weights (GRand *random, int n_taps, int count)
{
  gint32 *weights = g_new (gint32, (gsize) n_taps * count);
  for (int i = 0; i < count; i++)
    for (int tap = 0, left = FC_WEIGHT_ONE; tap < n_taps; left -= weights[tap++ * count + i])
      weights[tap * count + i] = tap == n_taps - 1 ? left : (int) below (random, left + 1);
  return weights;
}

static void
blends_match (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  if (skip_without_vectors ())
    return;

  for (int round = 0; round < 1000; round++) {
    int count = 1 + round % MAX_COUNT, n_taps = 1 + (int) below (random, FC_MAX_TAPS),
        bits = 8 + 2 * (int) below (random, 5);
    g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_free);
    g_autofree gint32 *weights = random_weights (random, n_taps, 1);
    g_autofree guint16 *plain = g_new (guint16, count);
    g_autofree guint16 *fast = g_new (guint16, count);

    for (int tap = 0; tap < n_taps; tap++) {
      guint16 *row = g_new (guint16, count);
      for (int i = 0; i < count; i++)
        row[i] = (guint16) below (random, 1U << (bits == 8 ? 16 : bits));
      g_ptr_array_add (rows, bits == 8 ? g_realloc (row, count) : row);
    }
    const guint8 *const *data = (const guint8 *const *) rows->pdata;
    if (bits == 8) {
      fc_kernels_plain.blend_bytes (plain, data, weights, n_taps, count);
      fc_kernels ()->blend_bytes (fast, data, weights, n_taps, count);
    } else {
      fc_kernels_plain.blend_words (plain, data, weights, n_taps, count, bits);
      fc_kernels ()->blend_words (fast, data, weights, n_taps, count, bits);
    }
    g_assert_cmpmem (fast, count * sizeof *fast, plain, count * sizeof *plain);
  }
}

static void
gathers_match (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  if (skip_without_vectors ())
    return;

  for (int round = 0; round < 2000; round++) {
    int count = 1 + round % MAX_COUNT, n_taps = 1 + (int) below (random, FC_MAX_TAPS), greatest = 0;
    guint max_step = 1 + below (random, 6); /* on both sides of where shuffles give way */
    g_autofree gint32 *weights = random_weights (random, n_taps, count);
    g_autofree gint32 *offsets = g_new (gint32, (gsize) n_taps * count);
    g_autofree gint32 *plain = g_new (gint32, count);
    g_autofree gint32 *fast = g_new (gint32, count);

    for (int i = 0; i < n_taps * count; i++) {
      offsets[i] = (i % count ? offsets[i - 1] : 0) + (int) below (random, max_step + 1);
      greatest = MAX (greatest, offsets[i]);
    }
    g_autofree guint16 *line = g_new (guint16, greatest + 1 + FC_LINE_SLACK);
    for (int i = 0; i <= greatest + FC_LINE_SLACK; i++)
      line[i] = (guint16) below (random, 1 << 16);
    fc_kernels_plain.gather (plain, line, offsets, weights, n_taps, count);
    fc_kernels ()->gather (fast, line, offsets, weights, n_taps, count);
    g_assert_cmpmem (fast, count * sizeof *fast, plain, count * sizeof *plain);
  }
}

static void
colour_conversions_match (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  if (skip_without_vectors ())
    return;

  for (int round = 0; round < 1000; round++) {
    gsize count = 1 + round % MAX_COUNT;
    g_autofree gint32 *samples = g_new (gint32, 3 * count);
    g_autofree guint8 *plain = g_malloc (3 * count);
    g_autofree guint8 *fast = g_malloc (3 * count);
    FcColourMatrix matrix;

    for (gsize i = 0; i < 3 * count; i++)
      samples[i] = (gint32) below (random, 1 << 16);
    /* Wide enough to clip at both ends. */
    for (int i = 0; i < 12; i++)
      matrix.terms[i / 4][i % 4] =
          g_rand_int_range (random, -(2 << FC_MATRIX_BITS), 2 << FC_MATRIX_BITS) *
          (i % 4 == 3 ? 1 << 15 : 1);
    fc_kernels_plain.to_bgr (
        plain, samples, samples + count, samples + 2 * count, &matrix, (int) count);
    fc_kernels ()->to_bgr (
        fast, samples, samples + count, samples + 2 * count, &matrix, (int) count);
    g_assert_cmpmem (fast, 3 * count, plain, 3 * count);
  }
}

static void
bytes_become_floats (void)
{
  guint8 bytes[259];
  float plain[sizeof bytes], fast[sizeof bytes];

  for (gsize i = 0; i < sizeof bytes; i++)
    bytes[i] = (guint8) i;
  fc_kernels_plain.to_floats (plain, bytes, sizeof bytes);
  fc_kernels ()->to_floats (fast, bytes, sizeof bytes);
  for (gsize i = 0; i < sizeof bytes; i++)
    g_assert_cmpfloat (plain[i], ==, (float) (i % 256));
  g_assert_cmpmem (fast, sizeof fast, plain, sizeof plain);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (blends_match);
  ADD_TEST (gathers_match);
  ADD_TEST (colour_conversions_match);
  ADD_TEST (bytes_become_floats);
  return g_test_run ();
}
