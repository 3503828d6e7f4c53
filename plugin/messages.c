#include "messages.h"

#include "report/json.h"

static void
post (GstElement *element, GstStructure *structure)
{
  gst_element_post_message (element, gst_message_new_element (GST_OBJECT (element), structure));
}

void
gst_face_post_appearance (const FcPlacement *placement, gpointer element)
{
  const FcTrack *track = placement->track;
  GstStructure *structure = gst_structure_new ("facecluster-appearance", "person", G_TYPE_UINT,
      placement->person, "new", G_TYPE_BOOLEAN, placement->is_new, "score", G_TYPE_DOUBLE,
      placement->score, "track", G_TYPE_UINT64, track->id, "start", G_TYPE_DOUBLE,
      fc_seconds (fc_track_face (track, 0)->time), "end", G_TYPE_DOUBLE, fc_seconds (track->end),
      NULL);

  if (placement->name)
    gst_structure_set (structure, "name", G_TYPE_STRING, placement->name, NULL);
  post (element, structure);
}

static GstStructure *
summarise (const char *name, const FcCast *cast, gpointer element)
{
  for (guint i = 0; i < cast->warnings->len; i++)
    GST_ELEMENT_WARNING (
        element, RESOURCE, SETTINGS, ("%s", (const char *) cast->warnings->pdata[i]), (NULL));
  return gst_structure_new (name, "people", G_TYPE_UINT, cast->people->len, "tracks", G_TYPE_UINT,
      cast->catalogue->tracks->len, "unknown", G_TYPE_UINT, cast->unknown->tracks->len, NULL);
}

void
gst_face_post_snapshot (const FcCast *cast, const GError *error, gpointer element)
{
  /* The tracks are safe in the store, and the next snapshot may succeed. */
  if (error)
    GST_ELEMENT_WARNING (element, RESOURCE, WRITE, ("Snapshot: %s", error->message), (NULL));
  if (cast)
    post (element, summarise ("facecluster-snapshot", cast, element));
}

void
gst_face_post_result (const FcCast *cast, const char *location, gpointer element)
{
  GstStructure *structure = summarise ("facecluster-result", cast, element);
  g_autoptr (GString) text = g_string_new (location);

  if (!location)
    fc_json_append (text, fc_cast_to_json (cast, FALSE), FALSE);
  g_autofree char *valid = g_utf8_make_valid (text->str, -1);
  gst_structure_set (structure, location ? "location" : "cast", G_TYPE_STRING, valid, NULL);
  post (element, structure);
}
