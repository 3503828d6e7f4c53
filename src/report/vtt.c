/* A cue for each appearance. cast.vtt lays the videos end to end; where there are several, each
 * also has a file of its own. */
#include "base/order.h"
#include "report/formats.h"

typedef struct {
  const FcPerson *person;
  const FcAppearance *appearance;
} Cue;

static gint
compare_cues (gconstpointer first, gconstpointer second)
{
  const FcAppearance *a = ((const Cue *) first)->appearance,
                     *b = ((const Cue *) second)->appearance;
  return a->source != b->source ? FC_COMPARE (a->source, b->source)
                                : FC_COMPARE (a->start, b->start);
}

static void
append_time (GString *vtt, FcTime time)
{
  gint64 ms = MAX (fc_milliseconds (time), 0);
  g_string_append_printf (vtt, "%02" G_GINT64_FORMAT ":%02d:%02d.%03d", ms / 3600000,
      (int) (ms / 60000 % 60), (int) (ms / 1000 % 60), (int) (ms % 1000));
}

static void
append_cue (GString *vtt, const Cue *cue, FcTime offset)
{
  g_autofree char *label = fc_person_label (cue->person);
  g_autoptr (GString) text = g_string_new (label);

  /* Not g_markup_escape_text(): few players know more than these three entities. */
  g_string_replace (text, "&", "&amp;", 0);
  g_string_replace (text, "<", "&lt;", 0);
  g_string_replace (text, ">", "&gt;", 0);
  append_time (g_string_append_c (vtt, '\n'), offset + cue->appearance->start);
  append_time (g_string_append (vtt, " --> "),
      offset + MAX (cue->appearance->end, cue->appearance->start + FC_MILLISECOND));
  g_string_append_printf (vtt, "\n%s\n", text->str);
}

static gboolean
is_video (const FcCast *cast, guint source)
{
  return fc_catalogue_source (cast->catalogue, source)->frames > 1;
}

static GArray *
sorted_cues (const FcCast *cast)
{
  GArray *cues = fc_array_new (Cue);
  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    for (guint j = 0; j < person->appearances->len; j++) {
      Cue cue = { person, fc_person_appearance (person, j) };
      if (is_video (cast, cue.appearance->source))
        g_array_append_val (cues, cue);
    }
  }
  g_array_sort (cues, compare_cues);
  return cues;
}

static void
write_cues (FcOutput *output, const FcCast *cast, const GArray *cues, gboolean by_source)
{
  GString *vtt =
      by_source ? NULL : g_string_append (fc_output_begin (output, "cast.vtt"), "WEBVTT\n");
  FcTime offset = 0;

  for (guint s = 0, next = 0; s < cast->catalogue->sources->len; s++) {
    const FcSource *source = fc_catalogue_source (cast->catalogue, s);
    if (!is_video (cast, s))
      continue;
    if (by_source) {
      g_autofree char *name = g_strdup_printf ("sources/%" G_GINT64_FORMAT ".vtt", source->id);
      vtt = g_string_append (fc_output_begin (output, name), "WEBVTT\n");
    }
    for (; next < cues->len && fc_array_at (cues, Cue, next)->appearance->source == s; next++)
      append_cue (vtt, fc_array_at (cues, Cue, next), by_source ? 0 : offset);
    offset += source->duration;
  }
}

void
fc_write_vtt (FcOutput *output, const FcCast *cast)
{
  g_autoptr (GArray) cues = sorted_cues (cast);
  guint n_videos = 0;

  for (guint s = 0; s < cast->catalogue->sources->len; s++)
    n_videos += is_video (cast, s);
  write_cues (output, cast, cues, FALSE);
  if (n_videos > 1)
    write_cues (output, cast, cues, TRUE);
  fc_output_own_numbered (output, "sources", ".vtt");
}
