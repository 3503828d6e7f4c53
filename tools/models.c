/* facecluster models: fetches the default networks, and verifies them. Nothing else in the project
 * downloads a model. */
#include "command.h"

#include "base/error.h"
#include "config.h"
#include "summary.h"
#include "vision/models.h"
#include "vision/yunet.h"

#include <errno.h>
#include <gio/gio.h>

#define OPENCV_ZOO "https://huggingface.co/opencv/face_detection_yunet/resolve/main"
#define OPEN_MODEL_ZOO \
  "https://storage.openvinotoolkit.org/repositories/open_model_zoo/2023.0/models_bin/1/" \
  "face-reidentification-retail-0095/FP16"

typedef struct {
  const char *name;
  const char *maker; /* the address of the folder that has it */
  gsize size;
  const char *sha256;
} Model;

static const Model models[] = {
  { FC_YUNET_MODEL, OPENCV_ZOO, 232589,
      "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4" },
  { "face-reidentification-retail-0095.xml", OPEN_MODEL_ZOO, 350427,
      "ce53d2c9c08c0bd1c1660fb8a5b6d0e3e4ec19eb92f1036d2d83a85e83082dce" },
  { "face-reidentification-retail-0095.bin", OPEN_MODEL_ZOO, 2213628,
      "241229ca3d206321868d46ce74a3c0b06c49cea58db7dc70b2e842ff287545d1" },
};

/* One byte too many is enough to fail the check, so an endless answer is cut off there. */
static GBytes *
read_stream (const Model *model, GInputStream *stream, GError **error)
{
  g_autofree char *data = g_malloc (model->size + 1);
  gsize size = 0;

  if (!g_input_stream_read_all (stream, data, model->size + 1, &size, NULL, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

static GBytes *
read_file (const Model *model, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  return stream ? read_stream (model, G_INPUT_STREAM (stream), error) : NULL;
}

/* curl runs as a program, so that the other verbs do not load a network library. */
static GBytes *
download (const Model *model, const char *url, GError **error)
{
  g_autoptr (GSubprocess) curl =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error,
          "curl", "--silent", "--show-error", "--fail", "--location", "--globoff",
          "--connect-timeout", "10", "--speed-time", "20", "--url", url, NULL);
  if (!curl)
    return NULL;

  g_autoptr (GBytes) bytes = read_stream (model, g_subprocess_get_stdout_pipe (curl), error);
  if (!bytes || g_bytes_get_size (bytes) > model->size) {
    g_subprocess_force_exit (curl);
    return g_steal_pointer (&bytes);
  }
  if (g_subprocess_wait_check (curl, NULL, NULL))
    return g_steal_pointer (&bytes);

  char cause[256] = "";
  g_input_stream_read_all (
      g_subprocess_get_stderr_pipe (curl), cause, sizeof cause - 1, NULL, NULL, NULL);
  cause[strcspn (cause, "\n")] = '\0';
  g_set_error (error, FC_ERROR, FC_ERROR_MODEL, "Cannot download %s: %s", url, cause);
  return NULL;
}

/* @place is a path or a URL. Returns the contents only if they are the model's. */
static GBytes *
read_verified (const Model *model, const char *place, GError **error)
{
  g_autoptr (GBytes) bytes =
      (g_uri_peek_scheme (place) ? download : read_file) (model, place, error);
  if (!bytes)
    return NULL;

  g_autofree char *sha256 = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  if (g_str_equal (sha256, model->sha256))
    return g_steal_pointer (&bytes);
  g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
      "%s is damaged or is another file: its SHA-256 is not %s", place, model->sha256);
  return NULL;
}

static gboolean
is_intact (const Model *model, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = read_verified (model, path, error);
  return bytes != NULL;
}

static gboolean
fetch (const Model *model, const char *origin, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  if (g_mkdir_with_parents (folder, 0755) != 0)
    return fc_fail (error, FC_ERROR_MODEL, "Cannot create %s: %s", folder, g_strerror (errno));

  g_autofree char *place = g_build_path ("/", origin ? origin : model->maker, model->name, NULL);
  g_autoptr (GBytes) bytes = read_verified (model, place, error);
  return bytes &&
      g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) model->size, error);
}

static const char *
getenv_filled (const char *name)
{
  const char *value = g_getenv (name);
  return value && *value ? value : NULL;
}

static char *
default_folder (void)
{
  const char *chosen = getenv_filled ("FACECLUSTER_MODEL_DIR");
  return chosen ? g_strdup (chosen) : fc_model_user_folder ();
}

static void
report (JsonArray *files, const Model *model, const char *path, const char *state)
{
  if (!fc_command_wants_json) {
    g_print ("%-8s  %s\n", state, path);
    return;
  }
  JsonObject *file = json_object_new ();
  fc_json_set_text (file, "path", path);
  fc_json_set_text (file, "sha256", model->sha256);
  fc_json_set_text (file, "state", state);
  json_array_add_object_element (files, file);
}

/* @folder NULL checks the files that a run would use. */
static gboolean
check_all (const char *folder, JsonArray *files, GError **error)
{
  for (const Model *model = models; model < models + G_N_ELEMENTS (models); model++) {
    g_autofree char *path = folder ? g_build_filename (folder, model->name, NULL)
                                   : fc_model_locate (NULL, model->name, error);
    if (!path || !is_intact (model, path, error))
      return FALSE;
    report (files, model, path, "verified");
  }
  return TRUE;
}

static gboolean
fetch_all (const char *origin, const char *folder, JsonArray *files, GError **error)
{
  for (const Model *model = models; model < models + G_N_ELEMENTS (models); model++) {
    g_autofree char *name = g_build_filename (folder, model->name, NULL);
    g_autofree char *path = g_canonicalize_filename (name, NULL);
    gboolean is_there = is_intact (model, path, NULL);
    if (!is_there && !fetch (model, origin, path, error))
      return FALSE;
    report (files, model, path, is_there ? "verified" : "fetched");
  }
  return TRUE;
}

FcExit
fc_verb_models (char ***arguments)
{
  g_autofree char *origin = NULL;
  g_autofree char *folder = NULL;
  gboolean is_for_system = FALSE, only_checks = FALSE;
  const GOptionEntry options[] = {
    { "from", 0, 0, G_OPTION_ARG_FILENAME, &origin,
        "Take the files from here (default: FACECLUSTER_MODEL_MIRROR, else their makers)",
        "FOLDER|URL" },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &folder,
        "Put them here (default: FACECLUSTER_MODEL_DIR, else your data folder)", "FOLDER" },
    { "system", 0, 0, G_OPTION_ARG_NONE, &is_for_system,
        "Put them in " FC_SYSTEM_MODEL_DIR ", for all users", NULL },
    { "check", 0, 0, G_OPTION_ARG_NONE, &only_checks,
        "Fetch nothing, and verify the files that a run would use", NULL },
    { 0 },
  };
  const FcUsage usage = { .operands = "",
    .summary = "Fetch the default networks, and verify them by SHA-256.",
    .options = options };

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  if (is_for_system && folder)
    return fc_command_misuse ("Give --system or --to, not both");
  if (is_for_system)
    folder = g_strdup (FC_SYSTEM_MODEL_DIR);
  if (!folder && !only_checks)
    folder = default_folder ();

  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) result = json_object_new ();
  JsonArray *files = fc_json_add_array (result, "models");
  const char *mirror = origin ? origin : getenv_filled ("FACECLUSTER_MODEL_MIRROR");
  if (!(only_checks ? check_all (folder, files, &error)
                    : fetch_all (mirror, folder, files, &error)))
    return fc_command_fail (error);

  if (fc_command_wants_json)
    fc_print_json (g_steal_pointer (&result));
  return FC_EXIT_DONE;
}
