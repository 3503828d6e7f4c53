/* index.html: one file with its style, script, pictures and data, so that it can be sent on. The
 * script in page/ builds the page from the data, as text nodes only. */
#include "base/order.h"
#include "cluster/cluster.h"
#include "report/formats.h"
#include "report/json.h"
#include "report/page-resources.h"
#include "report/timecode.h"
#include "store/tracks.h"

/* These keep the page of a day's programme near 15 MB. Past them, the tracks least like their
 * person keep their pictures, since they are the ones to check. */
#define MAX_THUMBNAILS 4000
#define MAX_LARGE_PORTRAITS 200
#define THUMBNAIL_JPEG_QUALITY 60

typedef struct {
  const FcCast *cast;
  FcStore *store;
  float max_certainty; /* of a track that gets a thumbnail */
} Page;

static void
set_picture (JsonObject *object, const Page *page, const FcEntry *entry, gboolean large)
{
  g_autoptr (GBytes) portrait = fc_store_read_portrait (page->store, entry->row);
  g_autoptr (FcPicture) small =
      portrait && !large ? fc_picture_from_jpeg (portrait, 2, NULL) : NULL;
  g_autoptr (GBytes) thumbnail = small ? fc_picture_to_jpeg (small, THUMBNAIL_JPEG_QUALITY) : NULL;
  GBytes *jpeg = large ? portrait : thumbnail;
  g_autofree char *base64 =
      jpeg ? g_base64_encode (g_bytes_get_data (jpeg, NULL), g_bytes_get_size (jpeg)) : NULL;

  json_object_set_string_member (object, "picture", base64);
}

static char *
timecode_at (const FcSource *source, gint64 frame, FcTime time, char text[FC_TIMECODE_SIZE])
{
  FcTimebase base = fc_timebase_of (source);
  return fc_timecode_format (base, fc_source_timecode (source, base, frame, time), text);
}

/* The long lists are arrays, which are a third the size of objects. Times are milliseconds. */
static JsonArray *
integers (const gint64 *values, guint count)
{
  JsonArray *array = json_array_sized_new (count + 3);
  for (guint i = 0; i < count; i++)
    json_array_add_int_element (array, values[i]);
  return array;
}

static JsonArray *
appearance_to_json (const Page *page, const FcAppearance *appearance)
{
  const FcSource *source = fc_catalogue_source (page->cast->catalogue, appearance->source);
  g_autofree char *wall_clock =
      fc_source_wall_clock (source, appearance->first_frame, appearance->start);
  const gint64 values[] = { appearance->source, fc_milliseconds (appearance->start),
    fc_milliseconds (appearance->end) };
  JsonArray *array = integers (values, G_N_ELEMENTS (values));
  char text[FC_TIMECODE_SIZE];

  json_array_add_string_element (
      array, timecode_at (source, appearance->first_frame, appearance->start, text));
  json_array_add_string_element (
      array, timecode_at (source, appearance->first_frame, appearance->end, text));
  json_array_add_string_element (array, wall_clock);
  return array;
}

/* Low for a track that is worth checking. Unknown ones are many, and mostly too poor to tell. */
static float
certainty (const FcEntry *entry)
{
  /* The quality also breaks ties, of which there are many where the fits are not known. */
  return entry->person ? entry->fit - entry->quality / 100 : 1 - entry->quality;
}

static JsonArray *
track_to_json (const Page *page, const FcEntry *entry)
{
  const gint64 values[] = { entry->number, entry->source, fc_milliseconds (entry->start),
    fc_milliseconds (entry->middle_time), lrintf (entry->middle.x), lrintf (entry->middle.y),
    lrintf (100 * entry->fit) };
  JsonArray *array = integers (values, G_N_ELEMENTS (values));

  if (certainty (entry) <= page->max_certainty) {
    JsonObject *extra = json_object_new ();
    set_picture (extra, page, entry, FALSE);
    json_array_add_object_element (array, extra);
  }
  return array;
}

static JsonObject *
person_to_json (const Page *page, const FcPerson *person, gboolean large)
{
  JsonObject *object = json_object_new ();

  json_object_set_int_member (object, "id", person->id);
  fc_json_set_text (object, "name", person->name);
  json_object_set_int_member (object, "time", fc_milliseconds (person->screen_time));
  fc_json_set_number (object, "far", person->least_disparity);
  fc_json_set_number (object, "near", person->greatest_disparity);
  if (person->id) {
    const FcEntry *best = fc_catalogue_track (page->cast->catalogue, person->best_track);
    json_object_set_int_member (object, "best", best->number);
    set_picture (object, page, fc_choose_portrait (page->cast, page->store, person), large);
  }
  JsonArray *appearances = fc_json_add_array (object, "appearances"),
            *tracks = fc_json_add_array (object, "tracks");
  for (guint i = 0; i < person->appearances->len; i++)
    json_array_add_array_element (
        appearances, appearance_to_json (page, fc_person_appearance (person, i)));
  for (guint i = 0; i < person->tracks->len; i++)
    json_array_add_array_element (
        tracks, track_to_json (page, fc_person_track (page->cast, person, i)));
  return object;
}

/* From the cast's folder, so that a page that is sent on does not give away the home folder. */
static char *
relative_uri (const char *folder, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) ancestor = g_file_new_for_path (folder);
  g_autofree char *below = NULL;
  GString *uri = g_string_new (NULL);

  while (ancestor && !(below = g_file_get_relative_path (ancestor, file))) {
    g_autoptr (GFile) child = ancestor;
    ancestor = g_file_get_parent (child);
    g_string_append (uri, "../");
  }
  return g_string_free (g_string_append_uri_escaped (uri, below ? below : "", "/", FALSE), FALSE);
}

static JsonObject *
source_to_json (const Page *page, const FcSource *source)
{
  g_autofree char *uri = source->path && source->frames > 1
      ? relative_uri (page->store->location, source->path)
      : NULL;
  JsonObject *object = json_object_new ();

  fc_json_set_text (object, "name", source->name);
  fc_json_set_text (object, "uri", uri);
  json_object_set_int_member (object, "duration", fc_milliseconds (source->duration));
  json_object_set_boolean_member (object, "photo", source->frames == 1);
  json_object_set_boolean_member (
      object, "partial", source->state != FC_RUN_COMPLETE && !source->is_live);
  return object;
}

static void
set_anchor (JsonObject *parent, const char *name, const Page *page, const FcAnchor *anchor)
{
  if (!anchor->source)
    return;
  JsonObject *object = json_object_new ();
  fc_json_set_text (object, "source", anchor->source);
  json_object_set_int_member (object, "time", fc_milliseconds (anchor->time));
  json_object_set_int_member (object, "x", lrintf (anchor->place.x));
  json_object_set_int_member (object, "y", lrintf (anchor->place.y));
  if (anchor->track != FC_NOBODY)
    json_object_set_int_member (
        object, "track", fc_catalogue_track (page->cast->catalogue, anchor->track)->number);
  json_object_set_object_member (parent, name, object);
}

static JsonObject *
correction_to_json (const Page *page, const FcCorrection *correction)
{
  JsonObject *object = json_object_new ();
  fc_json_set_text (object, "action", fc_correction_action_name (correction->action));
  fc_json_set_text (object, "name", correction->name);
  fc_json_set_text (object, "note", correction->note);
  set_anchor (object, "face", page, &correction->face);
  set_anchor (object, "other", page, &correction->other);
  return object;
}

static float
thumbnail_limit (const FcCatalogue *catalogue)
{
  guint count = catalogue->tracks->len;
  if (count <= MAX_THUMBNAILS)
    return INFINITY;
  g_autofree float *certainties = g_new (float, count);
  for (guint i = 0; i < count; i++)
    certainties[i] = certainty (fc_catalogue_track (catalogue, i));
  return nextafterf (fc_quantile (certainties, count, (double) MAX_THUMBNAILS / count), -INFINITY);
}

static JsonObject *
page_to_json (const Page *page)
{
  const FcCast *cast = page->cast;
  JsonObject *root = json_object_new ();
  JsonArray *sources = fc_json_add_array (root, "sources"),
            *people = fc_json_add_array (root, "people");
  JsonArray *corrections = fc_json_add_array (root, "corrections");

  json_object_set_boolean_member (root, "modelFree", fc_cast_is_model_free (cast));
  for (guint i = 0; i < cast->catalogue->sources->len; i++)
    json_array_add_object_element (
        sources, source_to_json (page, fc_catalogue_source (cast->catalogue, i)));
  for (guint i = 0; i < cast->people->len; i++)
    json_array_add_object_element (
        people, person_to_json (page, fc_cast_person (cast, i), i < MAX_LARGE_PORTRAITS));
  json_object_set_object_member (root, "unknown", person_to_json (page, cast->unknown, FALSE));
  for (guint i = 0; i < cast->corrections->len; i++)
    json_array_add_object_element (
        corrections, correction_to_json (page, fc_array_at (cast->corrections, FcCorrection, i)));
  return root;
}

static void
append_resource (GString *html, const char *name, const char *after)
{
  g_autofree char *path = g_strconcat ("/org/freedesktop/gstreamer/facecluster/", name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_string_append (html, g_bytes_get_data (text, NULL));
  g_string_append (html, after);
}

void
fc_write_html (FcOutput *output, const FcCast *cast, FcStore *store)
{
  GString *html = fc_output_begin (output, "index.html");
  g_autoptr (GString) data = g_string_new (NULL);
  static gsize is_registered;

  if (g_once_init_enter (&is_registered)) {
    fc_page_register_resource ();
    g_once_init_leave (&is_registered, 1);
  }
  append_resource (html, "page.html", "<style>\n");
  append_resource (html, "page.css", "</style>\n<script type=\"application/json\" id=\"data\">");
  fc_json_append (
      data, page_to_json (&(Page){ cast, store, thumbnail_limit (cast->catalogue) }), FALSE);
  /* Only a "<" can end the script element, and JSON has it only inside strings. */
  for (const char *at = data->str; *at; fc_output_drain (output)) {
    gsize length = strcspn (at, "<");
    g_string_append (g_string_append_len (html, at, (gssize) length), at[length] ? "\\u003c" : "");
    at += length + (at[length] != '\0');
  }
  g_string_append (html, "</script>\n<script>\n");
  append_resource (html, "model.js", "");
  append_resource (html, "view.js", "</script>\n");
}
