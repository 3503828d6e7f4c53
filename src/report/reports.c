#include "report/reports.h"

#include "cast/identify.h"
#include "report/formats.h"
#include "report/json.h"
#include "store/tracks.h"

static void
write_portraits (FcOutput *output, const FcCast *cast, FcStore *store)
{
  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    g_autofree char *name = fc_portrait_name (person);
    g_autoptr (GBytes) jpeg = fc_store_read_portrait (
        store, fc_catalogue_track (cast->catalogue, person->best_track)->row);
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
