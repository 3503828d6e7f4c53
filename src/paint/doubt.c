#include "paint/doubt.h"

#include "cluster/nodes.h"
#include "store/embeddings.h"

/* Cosines between embeddings. Clustering joins faces from about 0.36; these ask less to suspect
 * a match, and more to trust one. */
#define UNLIKE 0.2F
#define CLEAR_LEAD 0.3F
#define LIKE_ITS_OWN 0.4F
/* A poorer track is unlike everyone, its own person too. */
#define TELLING_QUALITY 0.3F
/* Shares of a track's time, and of a person's, on screen with someone, that make them another. */
#define TRACK_TOGETHER 0.5F
#define PERSON_TOGETHER 0.15F

/* A row for each track, weighted as in clustering and zero if it has none; or NULL. */
static FcMatrix *
read_vectors (FcStore *store, const FcCatalogue *catalogue)
{
  FcMatrix *vectors = fc_store_read_usual_embeddings (store, catalogue);

  for (guint i = 0; vectors && i < vectors->rows; i++) {
    const FcEntry *entry = fc_catalogue_track (catalogue, i);
    fc_scale (fc_matrix_row (vectors, i),
        fc_track_weight (entry->quality, fc_entry_seconds (entry)), vectors->columns);
  }
  return vectors;
}

static guint
track_index (const FcPerson *person, guint index)
{
  return g_array_index (person->tracks, guint, index);
}

/* The caller frees it. */
static float *
sum_of (const FcMatrix *vectors, const FcPerson *person)
{
  float *sum = g_new0 (float, vectors->columns);
  for (guint i = 0; i < person->tracks->len; i++)
    fc_add_scaled (sum, 1, fc_matrix_row (vectors, track_index (person, i)), vectors->columns);
  return sum;
}

/* NaN, which passes no test, if either is zero. */
static float
cosine (const float *a, const float *b, guint dimensions)
{
  return fc_dot (a, b, dimensions) / sqrtf (fc_dot (a, a, dimensions) * fc_dot (b, b, dimensions));
}

/* Between @vector and the others in @sum. */
static float
cosine_to_rest (const float *vector, const float *sum, guint dimensions)
{
  g_autofree float *rest = g_memdup2 (sum, dimensions * sizeof *sum);
  fc_add_scaled (rest, -1, vector, dimensions);
  return cosine (vector, rest, dimensions);
}

/* For each track, the seconds that it is on screen with @person. The caller frees the result. */
static float *
seconds_with (const FcCatalogue *catalogue, const FcPerson *person)
{
  guint n_tracks = catalogue->tracks->len;
  float *seconds = g_new0 (float, n_tracks);

  for (guint i = 0; i < n_tracks; i++) {
    const FcEntry *a = fc_catalogue_track (catalogue, i);
    for (guint j = i + 1; j < n_tracks; j++) {
      const FcEntry *b = fc_catalogue_track (catalogue, j);
      if (b->source != a->source || b->first_frame > a->last_frame)
        break;
      float shared = (float) fc_seconds (MAX (MIN (a->end, b->end) - b->start, 0));
      seconds[i] += b->person == person->id ? shared : 0;
      seconds[j] += a->person == person->id ? shared : 0;
    }
  }
  return seconds;
}

/* @suspect: the sum of the hidden person's vectors. @together: from seconds_with(). */
static void
compare_person (const FcCast *cast, const FcMatrix *vectors, const FcPerson *person,
    const float *suspect, const float *together, gboolean *may_show)
{
  g_autofree float *sum = sum_of (vectors, person);
  guint dimensions = vectors->columns;
  float shared_seconds = 0;

  for (guint i = 0; i < person->tracks->len; i++)
    shared_seconds += together[track_index (person, i)];
  /* A name is the user's word that this is someone else. */
  gboolean is_another = person->name || cosine (sum, suspect, dimensions) < UNLIKE ||
      shared_seconds > PERSON_TOGETHER * fc_seconds (person->screen_time);

  for (guint i = 0; i < person->tracks->len; i++) {
    const FcEntry *entry = fc_person_track (cast, person, i);
    guint index = track_index (person, i);
    const float *vector = fc_matrix_row (vectors, index);
    float likeness = cosine (vector, suspect, dimensions);
    gboolean is_unlike = (likeness < UNLIKE && entry->quality > TELLING_QUALITY) ||
        (person->tracks->len > 1 ? cosine_to_rest (vector, sum, dimensions) - likeness > CLEAR_LEAD
                                 : person->name != NULL);
    may_show[index] &=
        (is_another && is_unlike) || together[index] > TRACK_TOGETHER * fc_entry_seconds (entry);
  }
}

void
fc_doubt_lookalikes (
    FcStore *store, const FcCast *cast, const GPtrArray *hidden, gboolean *may_show)
{
  g_autoptr (FcMatrix) vectors = read_vectors (store, cast->catalogue);

  for (guint h = 0; vectors && h < hidden->len; h++) {
    g_autofree float *suspect = sum_of (vectors, hidden->pdata[h]);
    g_autofree float *together = seconds_with (cast->catalogue, hidden->pdata[h]);
    for (guint p = 0; p < cast->people->len; p++)
      compare_person (cast, vectors, fc_cast_person (cast, p), suspect, together, may_show);
  }
}

void
fc_doubt_strays (FcStore *store, const FcCast *cast, gboolean *may_show)
{
  g_autoptr (FcMatrix) vectors = read_vectors (store, cast->catalogue);

  for (guint p = 0; vectors && p < cast->people->len; p++) {
    const FcPerson *person = fc_cast_person (cast, p);
    g_autofree float *sum = sum_of (vectors, person);
    for (guint i = 0; person->tracks->len > 1 && i < person->tracks->len; i++)
      may_show[track_index (person, i)] &=
          cosine_to_rest (fc_matrix_row (vectors, track_index (person, i)), sum, vectors->columns) >
          LIKE_ITS_OWN;
  }
}
