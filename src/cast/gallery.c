#include "cast/gallery.h"

#include "base/order.h"
#include "cluster/chance.h"

typedef struct {
  guint id;
  char *name;
  float weight;
  float sum[]; /* of the tracks' weighted vectors */
} Member;

struct FcGallery {
  guint dimensions;
  float threshold;
  GPtrArray *members;
  GHashTable *by_id;
};

static void
member_free (gpointer member)
{
  g_free (((Member *) member)->name);
  g_free (member);
}

static Member *
find_member (const FcGallery *gallery, guint person)
{
  return g_hash_table_lookup (gallery->by_id, GUINT_TO_POINTER (person));
}

void
fc_gallery_add (FcGallery *gallery, guint person, const float *vector, float weight)
{
  Member *member = find_member (gallery, person);
  if (!member) {
    member = g_malloc0 (sizeof *member + gallery->dimensions * sizeof (float));
    member->id = person;
    g_ptr_array_add (gallery->members, member);
    g_hash_table_insert (gallery->by_id, GUINT_TO_POINTER (person), member);
  }
  member->weight += weight;
  fc_add_scaled (member->sum, weight, vector, gallery->dimensions);
}

FcGallery *
fc_gallery_new (const FcCast *cast, const FcMatrix *vectors, float threshold)
{
  FcGallery *gallery = g_new (FcGallery, 1);

  *gallery = (FcGallery){ vectors->columns, threshold, g_ptr_array_new_with_free_func (member_free),
    g_hash_table_new (NULL, NULL) };
  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    for (guint j = 0; j < person->tracks->len; j++) {
      const FcEntry *entry = fc_person_track (cast, person, j);
      fc_gallery_add (gallery, person->id,
          fc_matrix_row (vectors, g_array_index (person->tracks, guint, j)),
          fc_track_weight (entry->quality, fc_entry_seconds (entry)));
    }
    find_member (gallery, person->id)->name = g_strdup (person->name);
  }
  return gallery;
}

void
fc_gallery_free (FcGallery *gallery)
{
  g_hash_table_unref (gallery->by_id);
  g_ptr_array_unref (gallery->members);
  g_free (gallery);
}

static float
likeness (const FcGallery *gallery, const Member *member, const float *vector)
{
  return fc_cluster_likeness (member->sum, member->weight, vector, 1, gallery->dimensions);
}

float
fc_gallery_score (const FcGallery *gallery, guint person, const float *vector)
{
  const Member *member = find_member (gallery, person);
  return member ? likeness (gallery, member, vector) : 0;
}

static gboolean
is_among (const GArray *ids, guint id)
{
  for (guint i = 0; ids && i < ids->len; i++)
    if (g_array_index (ids, guint, i) == id)
      return TRUE;
  return FALSE;
}

FcMatch
fc_gallery_match (
    const FcGallery *gallery, const float *vector, float quality, const GArray *rivals)
{
  FcMatch best = { 0, -1 };

  for (guint i = 0; i < gallery->members->len; i++) {
    const Member *member = gallery->members->pdata[i];
    float score = likeness (gallery, member, vector);
    if (score > best.score && is_among (rivals, member->id))
      score -= FC_TOGETHER_PENALTY;
    if (score > best.score)
      best = (FcMatch){ member->id, score };
  }
  if (best.score < fc_merge_bar (gallery->threshold, quality, gallery->members->len))
    best.person = 0;
  return best;
}

const char *
fc_gallery_name (const FcGallery *gallery, guint person)
{
  const Member *member = find_member (gallery, person);
  return member ? member->name : NULL;
}

void
fc_gallery_take_newcomers (FcGallery *gallery, const FcGallery *older, guint last_known_person)
{
  for (guint i = 0; i < older->members->len; i++) {
    const Member *member = older->members->pdata[i];
    if (member->id > last_known_person && !find_member (gallery, member->id)) {
      fc_gallery_add (gallery, member->id, member->sum, 1);
      find_member (gallery, member->id)->weight = member->weight;
    }
  }
}
