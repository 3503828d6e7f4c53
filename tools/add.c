/* facecluster INPUT...: reads sources into a cast, several at a time. */
#include "base/parallel.h"
#include "choices.h"
#include "progress.h"
#include "reading.h"
#include "summary.h"

#define MAX_JOBS 256

typedef struct {
  const char *location;
  GPtrArray *inputs; /* FcInput */
  const FcInput *right;
  char *track_settings;
  gboolean is_quiet;
  guint n_at_once;
  FcProgress *progress;
  GError **failures; /* by input */
  gint n_read;       /* atomic */
  gint is_hopeless;  /* atomic: the cast or a model has failed */
} Batch;

typedef struct {
  Batch *batch;
  guint index;
} Job;

static void
on_progress (gint64 position, gint64 duration, gpointer data)
{
  const Job *job = data;
  fc_progress_update (job->batch->progress, job->index, position, duration);
}

static void
on_message (const GstStructure *message, gpointer data)
{
  const char *name = gst_structure_get_string (message, "name");
  guint person = 0;
  double start, end;

  if (((Job *) data)->batch->is_quiet ||
      !gst_structure_has_name (message, "facecluster-appearance") ||
      !gst_structure_get (message, "person", G_TYPE_UINT, &person, "start", G_TYPE_DOUBLE, &start,
          "end", G_TYPE_DOUBLE, &end, NULL) ||
      !person)
    return;
  g_autofree char *label = fc_person_label (&(FcPerson){ .id = person, .name = (char *) name });
  fc_command_warn ("%s was on screen from %.1f s to %.1f s", label, start, end);
}

static GstElement *
make_tail (const Batch *batch)
{
  GstElement *tail = gst_bin_new (NULL);
  GstElement *constraints = gst_element_factory_make ("faceconstraints", NULL);
  GstElement *sink = gst_element_factory_make ("faceclustersink", NULL);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (constraints, "sink");

  fc_choices_apply (constraints);
  fc_choices_apply (sink);
  g_object_set (sink, "location", batch->location, "source-settings", batch->track_settings,
      "cluster", FALSE, NULL);
  gst_bin_add_many (GST_BIN (tail), constraints, sink, NULL);
  gst_element_link (constraints, sink);
  gst_element_add_pad (tail, gst_ghost_pad_new ("sink", pad));
  return tail;
}

static void
read_input (gpointer data, gpointer unused)
{
  g_autofree Job *job = data;
  Batch *batch = job->batch;
  GError **failure = &batch->failures[job->index];

  if (fc_command_is_interrupted () || g_atomic_int_get (&batch->is_hopeless))
    return;
  FcReading reading = { batch->inputs->pdata[job->index], batch->right, NULL, make_tail (batch),
    on_progress, on_message, job, batch->n_at_once };
  if (fc_reading_run (&reading, failure))
    g_atomic_int_inc (&batch->n_read);
  else if ((*failure)->domain == GST_RESOURCE_ERROR &&
      !g_atomic_int_compare_and_exchange (&batch->is_hopeless, FALSE, TRUE))
    g_clear_error (failure); /* another job has the same to say */
  fc_progress_finish (batch->progress, job->index);
}

/* Gives the sources their ids in the order named, whichever is read first, and takes out of the
 * batch those that the cast has already. */
static gboolean
register_inputs (Batch *batch, FcStore *store, gboolean force, guint *n_unchanged, GError **error)
{
  const GValue *name = fc_choices_get ("source-name");

  fc_db_begin_write (store->db);
  for (guint i = 0; i < batch->inputs->len;) {
    const FcInput *input = batch->inputs->pdata[i];
    g_auto (FcOrigin) origin =
        fc_origin_new (input->uri, name ? g_value_get_string (name) : NULL, FALSE);
    if (origin.path)
      fc_source_register (store, &origin);
    if (!force && fc_source_is_current (store, &origin, batch->track_settings)) {
      g_ptr_array_remove_index (batch->inputs, i);
      ++*n_unchanged;
    } else {
      i++;
    }
  }
  return fc_db_commit (store->db, error);
}

/* Returns how many failed. */
static guint
read_all (Batch *batch, guint n_jobs)
{
  guint count = batch->inputs->len, n_failed = 0, n_streams = 0;
  g_autofree GError **failures = batch->failures = g_new0 (GError *, count + 1);

  /* A stream may never end, so none waits for its turn. */
  for (guint i = 0; i < count; i++)
    n_streams += !((FcInput *) batch->inputs->pdata[i])->path;
  batch->n_at_once =
      CLAMP (count, 1, n_jobs ? n_jobs : MIN (fc_core_count () + n_streams, MAX_JOBS));
  GThreadPool *pool = g_thread_pool_new (read_input, NULL, (gint) batch->n_at_once, FALSE, NULL);
  batch->progress = fc_progress_new (count, batch->is_quiet);
  for (guint i = 0; i < count; i++)
    g_thread_pool_push (pool, g_memdup2 (&(Job){ batch, i }, sizeof (Job)), NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  fc_progress_free (batch->progress);

  for (guint i = 0; i < count; i++) {
    if (failures[i]) {
      n_failed += fc_command_fail (failures[i]) == FC_EXIT_FAILED;
      g_error_free (failures[i]);
    }
  }
  return n_failed;
}

static FcExit
run_batch (Batch *batch, guint n_jobs, gboolean force)
{
  const GValue *corrections = fc_choices_get ("corrections");
  g_auto (FcSettings) settings = fc_settings_defaults;
  g_autoptr (GError) error = NULL;
  g_autoptr (FcStore) store = fc_store_open (batch->location, FC_STORE_CREATE, &error);
  g_autoptr (GArray) given = fc_corrections_new ();
  guint n_inputs = batch->inputs->len, n_unchanged = 0;

  if (!store ||
      (corrections && !fc_corrections_read (given, g_value_get_string (corrections), &error)) ||
      !register_inputs (batch, store, force, &n_unchanged, &error))
    return fc_command_fail (error);
  if (n_unchanged > 0 && !batch->is_quiet)
    fc_command_warn (
        "Skipped %u of %u: already in the cast and unchanged (--force reads them again)",
        n_unchanged, n_inputs);

  fc_command_catch_signals ();
  guint n_failed = read_all (batch, n_jobs);
  if (n_failed > 0 && n_inputs > 1 && !batch->is_hopeless)
    fc_command_warn ("%u of %u inputs failed", n_failed, n_inputs);
  if (fc_command_is_interrupted ())
    fc_command_warn ("Interrupted: the cast is of what was seen");
  if (n_failed > 0 && batch->n_read + n_unchanged == 0)
    return FC_EXIT_FAILED;
  if (!fc_db_run (store->db, "SELECT count (*) FROM runs", "")) /* interrupted before any frame */
    return FC_EXIT_DONE;
  if (corrections && !fc_corrections_import (store, g_value_get_string (corrections), &error))
    return fc_command_fail (error);

  fc_choices_override (&settings);
  settings.links = FC_LINKS_ALL; /* --links has chosen which were stored */
  return fc_update_and_print (store, &settings, batch->location) == FC_EXIT_DONE && n_failed == 0
      ? FC_EXIT_DONE
      : FC_EXIT_FAILED;
}

/* All that shapes the tracks but the left file itself. */
static char *
describe_tracks (const FcInput *right)
{
  g_autofree char *options = fc_choices_describe_tracks ();
  g_auto (FcOrigin) origin = fc_origin_new (right ? right->uri : NULL, NULL, FALSE);
  return right ? g_strdup_printf ("%sright=%s,%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT, options,
                     origin.key, origin.file_size, origin.file_time)
               : g_steal_pointer (&options);
}

FcExit
fc_verb_add (char ***arguments)
{
  g_autofree char *location = NULL;
  g_autofree char *right_argument = NULL;
  gboolean force = FALSE, is_quiet = FALSE;
  int n_jobs = 0;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &location,
        "The cast's folder, new or to add to (default: the first input's name with .cast)",
        "CAST" },
    { "right", 0, 0, G_OPTION_ARG_FILENAME, &right_argument,
        "The right eye's video; INPUT is the left eye's", "FILE" },
    { "jobs", 'j', 0, G_OPTION_ARG_INT, &n_jobs,
        "Inputs to read at once (default: one for each core)", "N" },
    { "force", 0, 0, G_OPTION_ARG_NONE, &force,
        "Read even the files that the cast has already, unchanged", NULL },
    { "quiet", 'q', 0, G_OPTION_ARG_NONE, &is_quiet, "Show no progress", NULL },
    { NULL, 0, 0, 0, NULL, NULL, NULL },
  };
  g_autofree char *verbs = fc_command_list_verbs ();
  g_autofree char *summary = g_strconcat (
      "Says who appears when in videos, photos, folders of them, and streams.\n\n", verbs, NULL);
  FcUsage usage = { "INPUT...", summary, 1, G_MAXUINT, options,
    fc_choices_entries (FC_CHOICES_CLUSTERING | FC_CHOICES_TRACKS | FC_CHOICES_RUN) };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  if (n_jobs < 0 || n_jobs > MAX_JOBS)
    return fc_command_misuse ("--jobs must be from 1 to %d", MAX_JOBS);
  if (location && !*location)
    return fc_command_misuse ("-o must name a folder");
  g_autoptr (GPtrArray) inputs = fc_inputs_expand (*arguments + 1, &error);
  if (!inputs)
    return fc_command_fail (error);
  if (inputs->len > 1 && (right_argument || fc_choices_get ("source-name")))
    return fc_command_misuse ("--right and --source-name go with one input only");

  g_autoptr (FcInput) first = fc_input_new ((*arguments)[1]);
  g_autoptr (FcInput) right = right_argument ? fc_input_new (right_argument) : NULL;
  g_autofree char *stem = fc_input_stem (first);
  g_autofree char *track_settings = describe_tracks (right);
  if (!location)
    location = g_strconcat (stem, ".cast", NULL);
  Batch batch = { .location = location,
    .inputs = inputs,
    .right = right,
    .track_settings = track_settings,
    .is_quiet = is_quiet };
  return run_batch (&batch, n_jobs, force);
}
