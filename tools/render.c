/* The verb "render": a cast as a video, a reel or a contact sheet. */
#include "base/error.h"
#include "choices.h"
#include "paint/overlay.h"
#include "paint/playback.h"
#include "paint/sheet.h"
#include "render-output.h"
#include "render-reel.h"
#include "render-video.h"
#include "summary.h"

#include <cairo.h>

#define SHEET_JPEG_QUALITY 90

static struct {
  char *output, *reel;
  char **hide, **show;
  gboolean hide_all, sheet, no_sound, force, quiet;
} asked;

static const GOptionEntry options[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &asked.output,
      "The file to write: .mp4, .mov, .mkv or .webm; for a photo or a sheet, .jpg or .png",
      "FILE" },
  { "hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.hide,
      "Cover this person, and every face not known to be someone else; may be repeated", "PERSON" },
  { "show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.show,
      "Cover every face but this person's, or put only this person on the sheet; may be repeated",
      "PERSON" },
  { "hide-all", 0, 0, G_OPTION_ARG_NONE, &asked.hide_all, "Cover every face", NULL },
  { "reel", 0, 0, G_OPTION_ARG_FILENAME, &asked.reel, "Keep only this person's appearances",
      "PERSON" },
  { "sheet", 0, 0, G_OPTION_ARG_NONE, &asked.sheet, "Write a contact sheet of the people", NULL },
  { "no-sound", 0, 0, G_OPTION_ARG_NONE, &asked.no_sound,
      "Leave out the sound: a voice tells who is hidden", NULL },
  { "force", 'f', 0, G_OPTION_ARG_NONE, &asked.force, "Replace the output if it exists", NULL },
  { "quiet", 'q', 0, G_OPTION_ARG_NONE, &asked.quiet, "Show no progress", NULL },
  { 0 },
};

typedef struct {
  FcStore *store;
  const FcCast *cast;
  const char *video; /* the operand, or NULL */
  const FcRenderFormat *format;
  FcRenderOutput *output;
  JsonObject *result;
} Job;

static FcHide
hide_asked (void)
{
  return asked.hide_all ? FC_HIDE_ALL
      : asked.hide      ? FC_HIDE_CHOSEN
      : asked.show      ? FC_HIDE_OTHERS
                        : FC_HIDE_NONE;
}

/* The FcPersons of --hide or --show. The caller frees the array. */
static GPtrArray *
find_chosen (const FcCast *cast, GError **error)
{
  g_autoptr (GPtrArray) people = g_ptr_array_new ();

  for (char **text = asked.hide ? asked.hide : asked.show; text && *text; text++) {
    FcPerson *person = fc_cast_find_person (cast, *text, error);
    if (!person)
      return NULL;
    g_ptr_array_add (people, person);
  }
  return g_steal_pointer (&people);
}

static gboolean
save_png (const FcPicture *picture, const char *path, GError **error)
{
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, picture->width, picture->height);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (surface);

  for (gsize i = 0; pixels && i < fc_picture_bytes (picture); i += 3)
    pixels[i / 3] = picture->pixels[i + 2] << 16 | picture->pixels[i + 1] << 8 | picture->pixels[i];
  cairo_surface_mark_dirty (surface);
  cairo_status_t status = cairo_surface_write_to_png (surface, path);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS ||
      fc_fail (error, FC_ERROR_STORE, "Cannot write %s: %s", asked.output,
          cairo_status_to_string (status));
}

static gboolean
write_sheet (const Job *job, const GPtrArray *chosen, GError **error)
{
  const GPtrArray *people = asked.show ? chosen : job->cast->people;
  g_autoptr (FcPicture) sheet = fc_sheet_draw (job->store, job->cast, people, error);

  if (!sheet ||
      !fc_render_output_begin (
          job->output, asked.output, asked.force, job->store, job->cast, NULL, error))
    return FALSE;
  json_object_set_int_member (job->result, "people", people->len);
  if (g_str_equal (job->format->suffix, ".png"))
    return save_png (sheet, job->output->draft, error);
  g_autoptr (GBytes) jpeg = fc_picture_to_jpeg (sheet, SHEET_JPEG_QUALITY);
  return g_file_set_contents (
      job->output->draft, g_bytes_get_data (jpeg, NULL), (gssize) g_bytes_get_size (jpeg), error);
}

/* The one that --source-name or the operand names, or else the only one. */
static const FcSource *
find_source (const Job *job, const FcInput *given, GError **error)
{
  const GValue *name = fc_choices_get ("source-name");
  guint n_sources = job->cast->catalogue->sources->len;

  if (name || given)
    return fc_playback_find_source (job->store, job->cast, name ? g_value_get_string (name) : NULL,
        given ? given->path : NULL, error);
  if (n_sources == 1)
    return fc_catalogue_source (job->cast->catalogue, 0);
  g_set_error (error, FC_ERROR, FC_ERROR_INPUT,
      "The cast has %u sources; give the video to render after it", n_sources);
  return NULL;
}

/* The file that @source was read from, if it is still as it was. */
static FcInput *
input_of (const Job *job, const FcSource *source, GError **error)
{
  g_autoptr (FcInput) input = source->path ? fc_input_new (source->path) : NULL;

  if (!input || !g_file_test (source->path, G_FILE_TEST_EXISTS)) {
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT,
        "%s is not at hand; give the video after the cast", input ? source->path : source->name);
    return NULL;
  }
  return fc_playback_find_source (job->store, job->cast, NULL, source->path, error)
      ? g_steal_pointer (&input)
      : NULL;
}

/* It looks for what the cast's run did, but in every frame: a face may be in only one. */
static GstElement *
make_detector (const Job *job, const FcSource *source)
{
  static const char *const inherited[] = { "min-face-size", "stereo-layout", NULL };
  GstElement *detector = gst_object_ref_sink (gst_element_factory_make ("facedetect-track", NULL));
  sqlite3_stmt *rows =
      fc_db_query (job->store->db, "SELECT settings FROM runs WHERE id = ?", "i", source->run);

  g_object_set (detector, "detect-interval", 1, NULL);
  if (source->detector)
    gst_util_set_object_arg (G_OBJECT (detector), "detector", source->detector);
  while (fc_db_next (job->store->db, rows)) {
    g_autofree char *settings = fc_db_text (rows, 0);
    g_auto (GStrv) words = g_strsplit_set (settings ? settings : "", " =", -1);
    for (char **word = words; word[0] && word[1]; word++)
      if (g_strv_contains (inherited, word[0]))
        gst_util_set_object_arg (G_OBJECT (detector), word[0], word[1]);
  }
  fc_choices_apply (detector);
  return detector;
}

static GstElement *
make_overlay (const Job *job, const FcSource *source, const GPtrArray *chosen)
{
  GstElement *overlay = gst_object_ref_sink (gst_element_factory_make ("facetrackoverlay", NULL));
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < chosen->len; i++)
    g_string_append_printf (ids, "%s%u", i ? "," : "", ((FcPerson *) chosen->pdata[i])->id);
  g_object_set (overlay, "cast", job->store->location, "source-name", source->name, "hide",
      hide_asked (), "people", ids->len > 0 ? ids->str : NULL, "draw",
      asked.reel ? FC_DRAW_NONE : FC_DRAW_AUTO, NULL);
  fc_choices_apply (overlay);
  return overlay;
}

static GArray *
plan_reel (const Job *job, const FcSource *source, GError **error)
{
  const FcPerson *person = fc_cast_find_person (job->cast, asked.reel, error);
  g_autoptr (GArray) plan = person ? fc_reel_plan (job->cast, source, person) : NULL;

  if (plan && plan->len == 0) {
    g_set_error (
        error, FC_ERROR, FC_ERROR_INPUT, "\"%s\" does not appear in %s", asked.reel, source->name);
    return NULL;
  }
  return g_steal_pointer (&plan);
}

static gboolean
write_video (const Job *job, const GPtrArray *chosen, GError **error)
{
  g_autoptr (FcInput) input = job->video ? fc_input_new (job->video) : NULL;
  g_autoptr (GArray) plan = NULL;
  const FcSource *source;
  FcRendered rendered;

  if ((input && !fc_input_check (input, error)) || !(source = find_source (job, input, error)) ||
      (!input && !(input = input_of (job, source, error))) ||
      !(plan = asked.reel ? plan_reel (job, source, error) : fc_reel_plan_whole ()) ||
      !fc_render_output_begin (
          job->output, asked.output, asked.force, job->store, job->cast, input->path, error))
    return FALSE;
  if (source->state != FC_RUN_COMPLETE)
    fc_command_warn (
        "The cast is of only a part of %s, and knows nobody in the rest", source->name);
  if (chosen->len > 0 && fc_cast_is_model_free (job->cast))
    fc_command_warn (
        "This cast was made without the networks, so faces will be missed or taken for "
        "others. Watch the result before you share it");

  g_autoptr (GstElement) overlay = make_overlay (job, source, chosen);
  g_autoptr (GstElement) detector =
      hide_asked () == FC_HIDE_NONE ? NULL : make_detector (job, source);
  FcRendering rendering = { input, job->output->draft, job->format, detector, overlay, plan,
    asked.no_sound, asked.quiet };
  if (!fc_render_video (&rendering, &rendered, error))
    return FALSE;
  if (!asked.reel && !fc_choices_get ("source-name") && rendered.frames < source->frames)
    return fc_fail (error, FC_ERROR_INPUT,
        "Only %u of the %" G_GINT64_FORMAT " frames of %s could be decoded", rendered.frames,
        source->frames, input->label);
  fc_json_set_text (job->result, "source", source->name);
  json_object_set_int_member (job->result, "frames", rendered.frames);
  json_object_set_int_member (job->result, "sound_tracks", rendered.sound_tracks);
  return TRUE;
}

/* What is wrong with the options together, or NULL. */
static const char *
find_misuse (const FcRenderFormat *format, const char *video)
{
  if (!format)
    return "Name the output with -o: a .mp4, .mov, .mkv or .webm file, or a .jpg or .png";
  if ((asked.hide != NULL) + (asked.show != NULL) + asked.hide_all > 1)
    return "Use only one of --hide, --show and --hide-all";
  if (asked.sheet && (asked.hide || asked.hide_all || asked.reel || video))
    return "A sheet is made from the cast alone, and hides nobody; --show chooses its people";
  if (asked.sheet && !format->is_still)
    return "A sheet is a .png or .jpg file";
  return asked.reel && format->is_still ? "A reel is a .mp4, .mov, .mkv or .webm file" : NULL;
}

FcExit
fc_verb_render (char ***arguments)
{
  FcUsage usage = { "CAST [VIDEO] -o FILE",
    "Writes a source of the cast with its people named or hidden, a reel of one person's "
    "appearances, or a contact sheet.",
    1, 2, options, fc_choices_entries (FC_CHOICES_PICTURES) };

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  const char *video = (*arguments)[2];
  const FcRenderFormat *format = asked.output ? fc_render_format_of (asked.output) : NULL;
  const char *misuse = find_misuse (format, video);
  if (misuse)
    return fc_command_misuse ("%s", misuse);

  g_autoptr (GError) error = NULL;
  g_autoptr (FcStore) store = fc_store_open ((*arguments)[1], FC_STORE_READ, &error);
  g_autoptr (FcCast) cast = store ? fc_cast_load (store, &error) : NULL;
  g_autoptr (GPtrArray) chosen = cast ? find_chosen (cast, &error) : NULL;
  g_autoptr (JsonObject) result = json_object_new ();
  g_auto (FcRenderOutput) output = { 0 };
  Job job = { store, cast, video, format, &output, result };

  fc_command_catch_signals ();
  fc_json_set_text (result, "output", asked.output);
  if (!chosen || !(asked.sheet ? write_sheet : write_video) (&job, chosen, &error) ||
      !fc_render_output_commit (&output, &error))
    return fc_command_fail (error);
  if (fc_command_wants_json)
    fc_print_json (g_steal_pointer (&result));
  else
    g_print ("Wrote %s\n", asked.output);
  return FC_EXIT_DONE;
}
