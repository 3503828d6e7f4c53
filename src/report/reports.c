#include "report/reports.h"

#include "cast/identify.h"
#include "report/formats.h"
#include "report/json.h"
#include "store/tracks.h"

/* Of the best track's likeness to its person, and quality, what a portrait's must have. */
#define MIN_PORTRAIT_SHARE 0.7F

/* All portraits have one size and JPEG quality, so a sharp, well-lit one takes the most bytes. */
const FcEntry *
fc_choose_portrait (const FcCast *cast, FcStore *store, const FcPerson *person)
{
  const FcEntry *best = fc_catalogue_track (cast->catalogue, person->best_track), *chosen = best;
  float highest = 0;

  for (guint i = 0; i < person->tracks->len; i++) {
    const FcEntry *entry = fc_person_track (cast, person, i);
    if (entry->fit < MIN_PORTRAIT_SHARE * best->fit ||
        entry->quality < MIN_PORTRAIT_SHARE * best->quality)
      continue;
    float score = sqrtf (entry->quality) *
        (float) fc_db_run (
            store->db, "SELECT length (jpeg) FROM portraits WHERE track = ?", "i", entry->row);
    if (score > highest) {
      highest = score;
      chosen = entry;
    }
  }
  return chosen;
}

static void
write_portraits (FcOutput *output, const FcCast *cast, FcStore *store)
{
  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    g_autofree char *name = fc_portrait_name (person);
    g_autoptr (GBytes) jpeg =
        fc_store_read_portrait (store, fc_choose_portrait (cast, store, person)->row);
    if (jpeg)
      g_string_append_len (fc_output_begin (output, name), g_bytes_get_data (jpeg, NULL),
          (gssize) g_bytes_get_size (jpeg));
  }
  fc_output_own_numbered (output, "people", ".jpg");
}

gboolean
fc_reports_write (const FcCast *cast, FcStore *store, GError **error)
{
  if (!store->location)
    return TRUE;

  g_autoptr (FcOutput) output = fc_output_new (store->location);
  fc_db_begin_read (store->db);
  write_portraits (output, cast, store);
  fc_write_faces_csv (output, cast, store);
  fc_write_vtt (output, cast);
  fc_write_edl (output, cast);
  fc_write_html (output, cast, store);
  /* Last, so that a program that sees the new one finds the others new too. */
  GString *json = fc_output_begin (output, "cast.json");
  fc_json_append (json, fc_cast_to_json (cast, TRUE), TRUE);
  g_string_append_c (json, '\n');
  return fc_db_commit (store->db, error) && fc_output_commit (output, error);
}

FcCast *
fc_cast_update (FcStore *store, const FcSettings *settings, FcGallery **gallery, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = fc_store_lock_updates (store);
  g_autoptr (FcCast) cast = fc_cast_identify (store, settings, gallery, error);
  return cast && fc_reports_write (cast, store, error) ? g_steal_pointer (&cast) : NULL;
}
