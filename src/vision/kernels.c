#include "vision/kernels.h"

/* The loops that the compiler vectorises well are written once, and inlined for each target. */
#define LOOP static inline __attribute__ ((always_inline)) void

LOOP
blend_bytes (
    guint16 *restrict out, const guint8 *const *rows, const gint32 *weights, int n_taps, int count)
{
  for (int tap = 0; tap < n_taps; tap++) {
    const guint8 *restrict row = rows[tap];
    guint16 weight = (guint16) weights[tap];
    for (int i = 0; i < count; i++)
      out[i] = (guint16) ((tap ? out[i] : 0) + weight * row[i]);
  }
}

LOOP
blend_words (guint16 *restrict out, const guint8 *const *rows, const gint32 *weights, int n_taps,
    int count, int bits)
{
  for (int tap = 0; tap < n_taps; tap++) {
    const guint16 *restrict row = (const guint16 *) (gconstpointer) rows[tap];
    guint32 weight = weights[tap];
    for (int i = 0; i < count; i++)
      out[i] = (guint16) ((tap ? out[i] : 0) + ((weight * row[i]) >> (bits - 8)));
  }
}

LOOP
gather_from (gint32 *out, const guint16 *line, const gint32 *offsets, const gint32 *weights,
    int n_taps, int count, int first)
{
  for (int i = first; i < count; i++) {
    gint32 sum = 0;
    for (int tap = 0; tap < n_taps; tap++)
      sum += weights[tap * count + i] * line[offsets[tap * count + i]];
    out[i] = sum >> 8;
  }
}

static void
gather (gint32 *out, const guint16 *line, const gint32 *offsets, const gint32 *weights, int n_taps,
    int count)
{
  gather_from (out, line, offsets, weights, n_taps, count, 0);
}

static void
to_bgr (guint8 *out, const gint32 *first, const gint32 *second, const gint32 *third,
    const FcColourMatrix *matrix, int count)
{
  for (int i = 0; i < count; i++) {
    for (int channel = 0; channel < 3; channel++) {
      const gint32 *term = matrix->terms[channel];
      gint32 value = (term[0] * first[i] + term[1] * second[i] + term[2] * third[i] + term[3]) >>
          (FC_MATRIX_BITS + 8);
      out[i * 3 + channel] = (guint8) CLAMP (value, 0, 255);
    }
  }
}

LOOP
to_floats (float *restrict out, const guint8 *restrict bytes, gsize count)
{
  for (gsize i = 0; i < count; i++)
    out[i] = bytes[i];
}

const FcKernels fc_kernels_plain = { blend_bytes, blend_words, gather, to_bgr, to_floats };

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 static __attribute__ ((target ("avx2")))
#define LOAD(pointer) _mm256_loadu_si256 ((const __m256i *) (gconstpointer) (pointer))

AVX2 void
blend_bytes_avx2 (
    guint16 *out, const guint8 *const *rows, const gint32 *weights, int n_taps, int count)
{
  blend_bytes (out, rows, weights, n_taps, count);
}

AVX2 void
blend_words_avx2 (
    guint16 *out, const guint8 *const *rows, const gint32 *weights, int n_taps, int count, int bits)
{
  blend_words (out, rows, weights, n_taps, count, bits);
}

/* Eight samples. A gather is slow, so where they lie within sixteen of each other, as they do
 * unless the row shrinks by more than half, they are shuffled out of two plain loads. */
AVX2 inline __m256i
load_samples (const guint16 *line, const gint32 *offsets)
{
  __m256i index = LOAD (offsets);
  if ((guint32) (offsets[3] - offsets[0]) >= 8 || (guint32) (offsets[7] - offsets[4]) >= 8)
    return _mm256_and_si256 (_mm256_i32gather_epi32 ((const int *) (gconstpointer) line, index, 2),
        _mm256_set1_epi32 (0xffff));

  __m256i near = _mm256_loadu2_m128i ((const __m128i *) (gconstpointer) (line + offsets[4]),
      (const __m128i *) (gconstpointer) (line + offsets[0]));
  __m256i relative = _mm256_sub_epi32 (index, _mm256_shuffle_epi32 (index, 0));
  /* Bytes 2r and 2r + 1 of the lane, then two zeroes. */
  __m256i bytes = _mm256_add_epi32 (_mm256_mullo_epi16 (relative, _mm256_set1_epi32 (0x0202)),
      _mm256_set1_epi32 ((int) 0x80800100));
  return _mm256_shuffle_epi8 (near, bytes);
}

AVX2 void
gather_avx2 (gint32 *out, const guint16 *line, const gint32 *offsets, const gint32 *weights,
    int n_taps, int count)
{
  int i = 0;
  for (; i + 8 <= count; i += 8) {
    __m256i sum = _mm256_setzero_si256 ();
    for (int at = i; at < n_taps * count; at += count)
      sum = _mm256_add_epi32 (
          sum, _mm256_mullo_epi32 (load_samples (line, offsets + at), LOAD (weights + at)));
    _mm256_storeu_si256 ((__m256i *) (gpointer) (out + i), _mm256_srai_epi32 (sum, 8));
  }
  gather_from (out, line, offsets, weights, n_taps, count, i);
}

AVX2 void
to_bgr_avx2 (guint8 *out, const gint32 *first, const gint32 *second, const gint32 *third,
    const FcColourMatrix *matrix, int count)
{
  const __m256i interleave = _mm256_broadcastsi128_si256 (
      _mm_setr_epi8 (0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, -1, -1, -1, -1));
  const FcColourMatrix local = *matrix; /* @out cannot alias a copy */
  gsize i = 0;

  /* Each store writes 16 bytes for 12, so the last pixels are left to the plain loop. */
  for (; i + 10 <= (gsize) count; i += 8) {
    __m256i components[] = { LOAD (first + i), LOAD (second + i), LOAD (third + i) }, channels[3];
    for (int channel = 0; channel < 3; channel++) {
      __m256i sum = _mm256_set1_epi32 (local.terms[channel][3]);
      for (int c = 0; c < 3; c++)
        sum = _mm256_add_epi32 (
            sum, _mm256_mullo_epi32 (components[c], _mm256_set1_epi32 (local.terms[channel][c])));
      channels[channel] = _mm256_srai_epi32 (sum, FC_MATRIX_BITS + 8);
    }
    __m256i planar = _mm256_packus_epi16 (_mm256_packs_epi32 (channels[0], channels[1]),
        _mm256_packs_epi32 (channels[2], channels[2]));
    __m256i bgr = _mm256_shuffle_epi8 (planar, interleave);
    _mm_storeu_si128 ((__m128i *) (gpointer) (out + i * 3), _mm256_castsi256_si128 (bgr));
    _mm_storeu_si128 ((__m128i *) (gpointer) (out + i * 3 + 12), _mm256_extracti128_si256 (bgr, 1));
  }
  to_bgr (out + i * 3, first + i, second + i, third + i, matrix, count - (int) i);
}

AVX2 void
to_floats_avx2 (float *out, const guint8 *bytes, gsize count)
{
  to_floats (out, bytes, count);
}

static const FcKernels kernels_avx2 = { blend_bytes_avx2, blend_words_avx2, gather_avx2,
  to_bgr_avx2, to_floats_avx2 };
#endif

const FcKernels *
fc_kernels (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx2"))
    return &kernels_avx2;
#endif
  return &fc_kernels_plain;
}
