#include "cast/truth.h"

#include "base/assignment.h"
#include "base/bounds.h"
#include "base/error.h"
#include "base/order.h"
#include "base/table.h"
#include "store/sweep.h"

#define MIN_OVERLAP 0.3F
#define UNTOLD G_MAXUINT

typedef struct {
  gint64 frame;
  FcBox box;
  guint person; /* a column, or UNTOLD */
} TrueFace;

typedef struct {
  const FcEntry *track;
  guint person;
} Hit;

typedef struct {
  GArray *faces;         /* TrueFace */
  GHashTable *column_of; /* by label, plus 1 */
  FcEvaluation *evaluation;
} Truth;

static const char *const columns[] = { "frame", "x", "y", "w", "h", "person", NULL };
#define PERSON 5

static gboolean
read_row (const FcTableRow *row, gpointer data, GError **error)
{
  Truth *truth = data;
  GPtrArray *labels = truth->evaluation->labels;
  const char *label = row->cells[PERSON];
  double values[PERSON];

  for (guint i = 0; i < PERSON; i++)
    if (!fc_table_number (row, i, &values[i], error))
      return FALSE;
  if (values[0] < 0 || values[0] != floor (values[0]))
    return fc_table_reject (row, 0, "a whole number from 0", error);
  if (!*label)
    return fc_table_reject (row, PERSON, "a label, or ? for a face that cannot be told", error);
  if (!g_str_equal (label, "?") && !g_hash_table_contains (truth->column_of, label)) {
    g_ptr_array_add (labels, g_strdup (label));
    g_hash_table_insert (
        truth->column_of, labels->pdata[labels->len - 1], GUINT_TO_POINTER (labels->len));
  }
  TrueFace face = { (gint64) values[0],
    { (float) values[1], (float) values[2], (float) values[3], (float) values[4] },
    GPOINTER_TO_UINT (g_hash_table_lookup (truth->column_of, label)) - 1 };
  truth->evaluation->n_labelled += face.person != UNTOLD;
  g_array_append_val (truth->faces, face);
  return labels->len <= FC_MAX_PEOPLE_ASKED ||
      fc_fail (error, FC_ERROR_LIMIT, "%s has more than the limit of %d people", row->path,
          FC_MAX_PEOPLE_ASKED);
}

static gint
compare_frames (gconstpointer a, gconstpointer b)
{
  return FC_COMPARE (((const TrueFace *) a)->frame, ((const TrueFace *) b)->frame);
}

static void
match_frame (const GArray *found, const TrueFace *faces, guint count, GArray *hits)
{
  g_autofree float *costs = g_new (float, (gsize) found->len *count);

  for (guint i = 0; i < found->len; i++)
    for (guint j = 0; j < count; j++)
      costs[(gsize) i * count + j] = -fc_box_overlap (
          fc_array_at (found, FcSweptFace, i)->face->boxes[FC_VIEW_LEFT], faces[j].box);
  g_autofree int *match = fc_assign (costs, found->len, count, 0);
  for (guint i = 0; i < found->len; i++) {
    if (match[i] != FC_UNASSIGNED && -costs[(gsize) i * count + match[i]] >= MIN_OVERLAP &&
        faces[match[i]].person != UNTOLD) {
      Hit hit = { fc_array_at (found, FcSweptFace, i)->track, faces[match[i]].person };
      g_array_append_val (hits, hit);
    }
  }
}

static GArray *
find_hits (FcSweep *sweep, GArray *faces)
{
  GArray *hits = fc_array_new (Hit);
  const TrueFace *next = fc_array_at (faces, TrueFace, 0), *end = next + faces->len;

  g_array_sort (faces, compare_frames);
  for (const GArray *found; (found = fc_sweep_next (sweep));) {
    gint64 frame = fc_array_at (found, FcSweptFace, 0)->face->frame;
    guint count = 0;
    while (next < end && next->frame < frame)
      next++;
    while (next + count < end && next[count].frame == frame)
      count++;
    if (count > 0)
      match_frame (found, next, count, hits);
  }
  return hits;
}

/* A person is a row; after them, so is each track of nobody's. */
static gpointer
row_key (const FcEntry *track)
{
  return GSIZE_TO_POINTER (
      track->person ? 2 * (gsize) track->person : 2 * (gsize) track->number + 1);
}

static void
count_hits (FcEvaluation *evaluation, const GArray *hits)
{
  g_autoptr (GHashTable) row_of = g_hash_table_new (NULL, NULL);

  for (int unknown = FALSE; unknown <= TRUE; unknown++) {
    for (guint i = 0; i < hits->len; i++) {
      const FcEntry *track = fc_array_at (hits, Hit, i)->track;
      if ((track->person == 0) != unknown || g_hash_table_contains (row_of, row_key (track)))
        continue;
      g_hash_table_insert (row_of, row_key (track), GUINT_TO_POINTER (g_hash_table_size (row_of)));
      if (track->person)
        g_array_append_val (evaluation->cluster_ids, track->person);
    }
  }
  evaluation->n_found = hits->len;
  evaluation->counts = fc_matrix_new (g_hash_table_size (row_of), evaluation->labels->len);
  for (guint i = 0; i < hits->len; i++) {
    const Hit *hit = fc_array_at (hits, Hit, i);
    fc_matrix_row (evaluation->counts,
        GPOINTER_TO_UINT (g_hash_table_lookup (row_of, row_key (hit->track))))[hit->person]++;
  }
  if (hits->len > 0)
    evaluation->measures =
        fc_measure (evaluation->counts, evaluation->cluster_ids->len, &evaluation->match);
}

FcEvaluation *
fc_evaluate (FcStore *store, const FcCatalogue *catalogue, const FcSource *source, const char *path,
    GError **error)
{
  g_autoptr (FcEvaluation) evaluation = g_new0 (FcEvaluation, 1);
  g_autoptr (GArray) faces = fc_array_new (TrueFace);
  g_autoptr (GHashTable) column_of = g_hash_table_new (g_str_hash, g_str_equal);

  evaluation->cluster_ids = fc_array_new (guint);
  evaluation->labels = g_ptr_array_new_with_free_func (g_free);
  if (!fc_table_read (
          path, columns, PERSON + 1, read_row, &(Truth){ faces, column_of, evaluation }, error))
    return NULL;
  if (evaluation->n_labelled == 0) {
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "%s has no labelled face", path);
    return NULL;
  }

  g_autoptr (FcSweep) sweep = fc_sweep_new (store, catalogue, source);
  g_autoptr (GArray) hits = find_hits (sweep, faces);
  count_hits (evaluation, hits);
  return fc_db_check (store->db, error) ? g_steal_pointer (&evaluation) : NULL;
}

void
fc_evaluation_free (FcEvaluation *evaluation)
{
  g_array_unref (evaluation->cluster_ids);
  g_ptr_array_unref (evaluation->labels);
  g_free (evaluation->counts);
  g_free (evaluation->match);
  g_free (evaluation);
}
