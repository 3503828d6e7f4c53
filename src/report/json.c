#include "report/json.h"

#include "cast/enums.h"
#include "report/timecode.h"

void
fc_json_set_text (JsonObject *object, const char *name, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;
  json_object_set_string_member (object, name, valid);
}

void
fc_json_set_number (JsonObject *object, const char *name, double number)
{
  if (isfinite (number))
    json_object_set_double_member (object, name, round (number * 1000) / 1000);
  else
    json_object_set_null_member (object, name);
}

JsonArray *
fc_json_add_array (JsonObject *object, const char *name)
{
  JsonArray *array = json_array_new ();
  json_object_set_array_member (object, name, array);
  return array;
}

/* JSON-GLib prints 17 digits, so that 1.234 comes out as 1.2339999999999999. Outside strings a
 * point can only be a number's. */
static void
append_with_short_numbers (GString *text, const char *json)
{
  const char *pending = json;
  gboolean in_string = FALSE;

  for (const char *at = json; *at; at++) {
    if (*at == '\\') {
      at++;
    } else if (*at == '"') {
      in_string = !in_string;
    } else if (*at == '.' && !in_string) {
      char number[G_ASCII_DTOSTR_BUF_SIZE], *end;
      while (g_ascii_isdigit (at[-1]))
        at--;
      g_ascii_formatd (number, sizeof number, "%.15g", g_ascii_strtod (at, &end));
      g_string_append (g_string_append_len (text, pending, at - pending), number);
      pending = end;
      at = end - 1;
    }
  }
  g_string_append (text, pending);
}

void
fc_json_append (GString *text, JsonObject *object, gboolean pretty)
{
  g_autoptr (JsonNode) root = json_node_new (JSON_NODE_OBJECT);
  json_node_take_object (root, object);
  g_autofree char *serialised = json_to_string (root, pretty);
  append_with_short_numbers (text, serialised);
}

char *
fc_portrait_name (const FcPerson *person)
{
  return g_strdup_printf ("people/%u.jpg", person->id);
}

static JsonObject *
settings_to_json (const FcCast *cast)
{
  const FcSettings *settings = &cast->settings;
  const GArray *sources = cast->catalogue->sources;
  JsonObject *object = json_object_new ();

  fc_json_set_text (object, "detector",
      sources->len ? fc_catalogue_source (cast->catalogue, sources->len - 1)->detector : NULL);
  fc_json_set_text (object, "method", fc_enum_nick (FC_TYPE_METHOD, settings->cluster.method));
  fc_json_set_text (object, "features", fc_enum_nick (FC_TYPE_FEATURES, settings->features));
  fc_json_set_text (object, "links", fc_enum_nick (FC_TYPE_LINKS, settings->links));
  json_object_set_int_member (object, "people", settings->cluster.people);
  fc_json_set_number (object, "gap_limit", settings->cluster.gap_limit);
  json_object_set_boolean_member (object, "model_free", fc_cast_is_model_free (cast));
  return object;
}

static JsonObject *
source_to_json (const FcSource *source)
{
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "id", source->id);
  fc_json_set_text (object, "name", source->name);
  json_object_set_int_member (object, "frames", source->frames);
  fc_json_set_number (object, "duration", fc_seconds (source->duration));
  json_object_set_boolean_member (object, "complete", source->state == FC_RUN_COMPLETE);
  json_object_set_boolean_member (object, "live", source->is_live);
  fc_json_set_text (object, "detector", source->detector);
  return object;
}

JsonObject *
fc_appearance_to_json (const FcCast *cast, const FcPerson *person, const FcAppearance *appearance)
{
  const FcSource *source = fc_catalogue_source (cast->catalogue, appearance->source);
  const FcClockMark *mark = fc_source_mark_at (source, appearance->first_frame);
  g_autofree char *wall_clock =
      fc_source_wall_clock (source, appearance->first_frame, appearance->start);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_int64_hash, g_int64_equal);
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "source", source->id);
  fc_json_set_number (object, "start", fc_seconds (appearance->start));
  fc_json_set_number (object, "end", fc_seconds (appearance->end));
  if (mark && mark->timecode != FC_NO_CLOCK) {
    FcTimebase base = fc_timebase_of (source);
    char text[FC_TIMECODE_SIZE];
    fc_timecode_format (
        base, fc_source_timecode (source, base, appearance->first_frame, appearance->start), text);
    fc_json_set_text (object, "timecode", text);
  }
  if (wall_clock)
    fc_json_set_text (object, "wall_clock", wall_clock);

  JsonArray *tracks = fc_json_add_array (object, "tracks");
  for (guint i = 0; i < appearance->n_tracks; i++) {
    FcEntry *entry = fc_person_track (cast, person, appearance->first_track + i);
    if (g_hash_table_add (listed, &entry->number))
      json_array_add_int_element (tracks, entry->number);
  }
  return object;
}

static void
add_appearances (JsonArray *array, const FcCast *cast, const FcPerson *person)
{
  for (guint i = 0; i < person->appearances->len; i++)
    json_array_add_object_element (
        array, fc_appearance_to_json (cast, person, fc_person_appearance (person, i)));
}

static JsonObject *
person_to_json (const FcCast *cast, const FcPerson *person, gboolean has_portrait)
{
  g_autofree char *portrait = has_portrait ? fc_portrait_name (person) : NULL;
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "id", person->id);
  fc_json_set_text (object, "name", person->name);
  fc_json_set_number (object, "screen_time", fc_seconds (person->screen_time));
  fc_json_set_text (object, "portrait", portrait);
  if (!isnan (person->least_disparity)) {
    JsonObject *disparity = json_object_new ();
    fc_json_set_number (disparity, "min", person->least_disparity);
    fc_json_set_number (disparity, "max", person->greatest_disparity);
    json_object_set_object_member (object, "disparity", disparity);
  }
  add_appearances (fc_json_add_array (object, "appearances"), cast, person);
  return object;
}

JsonObject *
fc_cast_to_json (const FcCast *cast, gboolean has_portraits)
{
  JsonObject *root = json_object_new ();

  json_object_set_int_member (root, "format", FC_JSON_FORMAT);
  json_object_set_object_member (root, "settings", settings_to_json (cast));
  JsonArray *sources = fc_json_add_array (root, "sources"),
            *people = fc_json_add_array (root, "people");
  for (guint i = 0; i < cast->catalogue->sources->len; i++)
    json_array_add_object_element (
        sources, source_to_json (fc_catalogue_source (cast->catalogue, i)));
  for (guint i = 0; i < cast->people->len; i++)
    json_array_add_object_element (
        people, person_to_json (cast, fc_cast_person (cast, i), has_portraits));
  add_appearances (fc_json_add_array (root, "unknown"), cast, cast->unknown);
  return root;
}
