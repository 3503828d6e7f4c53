#include "labels.h"

#include "base/error.h"
#include "cast/edit.h"
#include "lookup.h"

/* The best claim to a person so far. */
typedef struct {
  char *name;
  float score;
} Claim;

static char *
label_of (const FcInput *photo, const char *folder, GError **error)
{
  g_autofree char *root = g_canonicalize_filename (folder, NULL);
  g_autofree char *below = g_strdup (photo->path + MIN (strlen (root) + 1, strlen (photo->path)));
  char *slash = strchr (below, '/');
  g_autofree char *label = slash ? g_strndup (below, slash - below) : fc_input_stem (photo);
  return fc_name_clean (label, error);
}

static gboolean
claim_person (
    FcLookup *lookup, const FcInput *photo, const char *folder, Claim *claims, GError **error)
{
  const FcCast *cast = lookup->cast;
  g_autofree char *name = label_of (photo, folder, error);
  g_autofree float *vector = name ? fc_lookup_describe (lookup, photo, error) : NULL;
  if (!vector)
    return FALSE;

  FcMatch match = fc_gallery_match (lookup->gallery, vector, 1, NULL);
  guint index;
  if (!match.person || match.score < fc_lookup_bar (lookup) ||
      !g_ptr_array_find (cast->people, fc_cast_person_by_id (cast, match.person), &index))
    return fc_fail (error, FC_ERROR_INPUT, "%s: Nobody matches", photo->label);
  const char *rival =
      fc_cast_person (cast, index)->name ? fc_cast_person (cast, index)->name : claims[index].name;
  if (rival && !g_str_equal (rival, name))
    fc_command_warn (
        "%s matches person %u, as does the name %s", photo->label, match.person, rival);
  if (!fc_cast_person (cast, index)->name && match.score > claims[index].score) {
    g_free (claims[index].name);
    claims[index] = (Claim){ g_steal_pointer (&name), match.score };
  }
  return TRUE;
}

gboolean
fc_name_from_photos (FcCast *cast, FcStore *store, const char *folder, GError **error)
{
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return fc_fail (error, FC_ERROR_INPUT, "%s is not a folder", folder);
  g_autoptr (GPtrArray) photos = fc_inputs_expand ((char *[]){ (char *) folder, NULL }, error);
  g_autoptr (FcLookup) lookup = photos ? fc_lookup_new (store, cast, error) : NULL;
  if (!lookup)
    return FALSE;

  g_autofree Claim *claims = g_new0 (Claim, cast->people->len + 1);
  GError *failure = NULL;
  for (guint i = 0; i < photos->len && !failure; i++) {
    if (!claim_person (lookup, photos->pdata[i], folder, claims, &failure) &&
        g_error_matches (failure, FC_ERROR, FC_ERROR_INPUT)) {
      fc_command_warn ("%s", failure->message);
      g_clear_error (&failure);
    }
  }
  for (guint i = 0; i < cast->people->len; i++) {
    if (claims[i].name)
      fc_edit_name (cast, fc_cast_person (cast, i), claims[i].name);
    g_free (claims[i].name);
  }
  if (failure)
    g_propagate_error (error, failure);
  return !failure;
}
