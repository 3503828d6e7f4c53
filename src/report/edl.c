/* CMX 3600: an event for each appearance, cut end to end, person by person. */
#include "report/formats.h"
#include "report/timecode.h"

typedef struct {
  GString *text;
  FcTimebase base; /* a list has one: the first video's */
  guint n_events;
  gint64 length_frames;
} List;

/* Readers take a line break, even a Unicode one, as the start of another statement. */
static void
append_comment (GString *edl, const char *kind, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_string_append_printf (edl, "* %s: ", kind);
  for (const char *at = valid; *at; at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);
    g_string_append_unichar (
        edl, g_unichar_iscntrl (character) || g_unichar_isspace (character) ? ' ' : character);
  }
  g_string_append (edl, "\r\n");
}

static void
append_event (List *list, const FcSource *source, const FcAppearance *appearance, const char *label)
{
  gint64 in = fc_source_timecode (source, list->base, appearance->first_frame, appearance->start);
  gint64 out = MAX (
      fc_source_timecode (source, list->base, appearance->first_frame, appearance->end), in + 1);
  char times[4][FC_TIMECODE_SIZE];

  g_string_append_printf (list->text, "\r\n%03u  AX       V     C        %s %s %s %s\r\n",
      ++list->n_events, fc_timecode_format (list->base, in, times[0]),
      fc_timecode_format (list->base, out, times[1]),
      fc_timecode_format (list->base, list->length_frames, times[2]),
      fc_timecode_format (list->base, list->length_frames + out - in, times[3]));
  append_comment (list->text, "FROM CLIP NAME", source->name);
  append_comment (list->text, "COMMENT", label);
  list->length_frames += out - in;
}

void
fc_write_edl (FcOutput *output, const FcCast *cast)
{
  List list = { fc_output_begin (output, "cast.edl"), { 25000, FALSE }, 0, 0 };

  for (guint s = cast->catalogue->sources->len; s-- > 0;)
    if (fc_catalogue_source (cast->catalogue, s)->frames > 1)
      list.base = fc_timebase_of (fc_catalogue_source (cast->catalogue, s));
  g_string_append_printf (
      list.text, "TITLE: CAST\r\nFCM: %s FRAME\r\n", list.base.drop_frame ? "DROP" : "NON-DROP");
  for (guint i = 0; i < cast->people->len; i++) {
    const FcPerson *person = fc_cast_person (cast, i);
    g_autofree char *label = fc_person_label (person);
    for (guint j = 0; j < person->appearances->len; j++) {
      const FcSource *source =
          fc_catalogue_source (cast->catalogue, fc_person_appearance (person, j)->source);
      if (source->frames > 1)
        append_event (&list, source, fc_person_appearance (person, j), label);
    }
    fc_output_drain (output);
  }
}
