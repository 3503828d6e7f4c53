#include "summary.h"

#include "base/text.h"
#include "report/reports.h"

#define MAX_PEOPLE_LISTED 50

void
fc_print_json (JsonObject *object)
{
  g_autoptr (GString) text = g_string_new (NULL);
  fc_json_append (text, object, TRUE);
  g_print ("%s\n", text->str);
}

static void
print_table (const FcCast *cast)
{
  g_print (
      "%6s  %11s  %11s  %10s  %s\n", "Person", "Screen time", "Appearances", "First seen", "Name");
  for (guint i = 0; i < MIN (cast->people->len, MAX_PEOPLE_LISTED); i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    g_autofree char *screen_time = fc_text_of_time (person->screen_time, TRUE);
    g_autofree char *first_seen = fc_text_of_time (fc_person_appearance (person, 0)->start, TRUE);
    g_print ("%6u  %11s  %11u  %10s%s%s\n", person->id, screen_time, person->appearances->len,
        first_seen, person->name ? "  " : "", person->name ? person->name : "");
  }
  if (cast->people->len > MAX_PEOPLE_LISTED)
    g_print ("   ...  and %u more\n", cast->people->len - MAX_PEOPLE_LISTED);
}

void
fc_print_cast (const FcCast *cast, const char *location)
{
  g_autofree char *page = g_build_filename (location, "index.html", NULL);

  for (guint i = 0; i < cast->warnings->len; i++)
    fc_command_warn ("%s", (const char *) cast->warnings->pdata[i]);
  if (fc_command_wants_json) {
    fc_print_json (fc_cast_to_json (cast, TRUE));
    return;
  }
  if (cast->people->len > 0)
    print_table (cast);
  g_print ("%u %s%s. Open %s\n", cast->people->len, cast->people->len == 1 ? "person" : "people",
      fc_cast_is_model_free (cast) ? ", by the model-free pipeline" : "", page);
}

FcExit
fc_update_and_print (FcStore *store, const FcSettings *settings, const char *location)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FcCast) cast = fc_cast_update (store, settings, NULL, &error);

  if (!cast)
    return fc_command_fail (error);
  fc_print_cast (cast, location);
  return FC_EXIT_DONE;
}
