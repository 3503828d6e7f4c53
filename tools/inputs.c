#include "inputs.h"

#include "base/error.h"
#include "store/folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <gst/gst.h>
#include <libexif/exif-data.h>

static const char *const media_extensions[] = { "264", "265", "3gp", "asf", "avi", "bmp", "divx",
  "dv", "flv", "h264", "h265", "hevc", "jpe", "jpeg", "jpg", "m2t", "m2ts", "m2v", "m4v", "mkv",
  "mov", "mp4", "mpeg", "mpg", "mts", "mxf", "ogv", "pgm", "png", "pnm", "ppm", "tif", "tiff", "ts",
  "vob", "webm", "webp", "wmv", "y4m", "heic", "avif", NULL };

FcInput *
fc_input_new (const char *argument)
{
  FcInput *input = g_new0 (FcInput, 1);
  gboolean is_uri = strstr (argument, "://") && gst_uri_is_valid (argument) &&
      !g_file_test (argument, G_FILE_TEST_EXISTS);
  g_autoptr (GUri) parts =
      is_uri ? g_uri_parse (argument, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL) : NULL;
  g_autofree char *absolute = is_uri ? NULL : g_canonicalize_filename (argument, NULL);

  input->uri = is_uri ? g_strdup (argument) : g_filename_to_uri (absolute, NULL, NULL);
  input->path = g_filename_from_uri (input->uri, NULL, NULL);
  input->label = parts ? g_uri_to_string_partial (parts, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY)
                       : g_filename_display_name (argument);
  return input;
}

void
fc_input_free (FcInput *input)
{
  g_free (input->uri);
  g_free (input->path);
  g_free (input->label);
  g_free (input);
}

static gboolean
is_media (const char *name)
{
  const char *dot = strrchr (name, '.');
  g_autofree char *extension = dot ? g_ascii_strdown (dot + 1, -1) : NULL;
  return extension && g_strv_contains (media_extensions, extension);
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Also stops a link from leading round in a circle. */
static gboolean
is_new (GHashTable *seen, const FcInput *input)
{
  char *real_path = input->path ? realpath (input->path, NULL) : NULL;
  gboolean result = g_hash_table_add (seen, g_strdup (real_path ? real_path : input->uri));
  free (real_path);
  return result;
}

/* Puts the folder's entries on the @pending stack, the first on top. */
static gboolean
push_entries (GQueue *pending, const char *folder, GError **error)
{
  g_autofree char *database = g_build_filename (folder, FC_DATABASE_NAME, NULL);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, error);
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  gboolean is_cast = g_file_test (database, G_FILE_TEST_EXISTS);

  for (const char *name; entries && !is_cast && (name = g_dir_read_name (entries));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);
    if (name[0] != '.' && (is_media (name) || g_file_test (path, G_FILE_TEST_IS_DIR)))
      g_ptr_array_add (paths, g_steal_pointer (&path));
  }
  g_ptr_array_sort (paths, compare_names);
  for (guint i = paths->len; i-- > 0;)
    g_queue_push_head (pending, paths->pdata[i]);
  return entries != NULL;
}

GPtrArray *
fc_inputs_expand (char **arguments, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) fc_input_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GQueue pending = G_QUEUE_INIT;

  for (char **argument = arguments; *argument; argument++)
    g_queue_push_tail (&pending, g_strdup (*argument));
  while (pending.length > 0) {
    g_autofree char *argument = g_queue_pop_head (&pending);
    g_autoptr (FcInput) input = fc_input_new (argument);
    /* A folder that cannot be listed stays an input, and so is reported among the failures. */
    if (is_new (seen, input) &&
        !(input->path && g_file_test (input->path, G_FILE_TEST_IS_DIR) &&
            push_entries (
                &pending, g_str_has_prefix (argument, "file:") ? input->path : argument, NULL)))
      g_ptr_array_add (inputs, g_steal_pointer (&input));
  }
  if (inputs->len > 0)
    return g_steal_pointer (&inputs);
  g_set_error (
      error, FC_ERROR, FC_ERROR_INPUT, "There are no videos or photos in %s", arguments[0]);
  return NULL;
}

gboolean
fc_input_check (const FcInput *input, GError **error)
{
  GStatBuf file;

  if (!input->path)
    return TRUE;
  if (g_stat (input->path, &file) != 0 || g_access (input->path, R_OK) != 0)
    return fc_fail (error, FC_ERROR_INPUT, "%s: %s", input->label, g_strerror (errno));
  return !S_ISREG (file.st_mode) || file.st_size > 0 ||
      fc_fail (error, FC_ERROR_INPUT, "%s: The file is empty", input->label);
}

char *
fc_input_stem (const FcInput *input)
{
  char *name = g_path_get_basename (input->path ? input->path : input->label),
       *dot = strrchr (name, '.');
  if (dot && dot > name && !strchr (dot, ':') &&
      !g_file_test (input->path ? input->path : "", G_FILE_TEST_IS_DIR))
    *dot = '\0';
  return input->path ? name : g_strdelimit (name, ":", '_');
}

const char *
fc_input_orientation (const FcInput *input)
{
  static const char *const tags[] = { NULL, NULL, "flip-rotate-0", "rotate-180", "flip-rotate-180",
    "flip-rotate-270", "rotate-90", "flip-rotate-90", "rotate-270" };
  ExifData *exif = input->path && g_file_test (input->path, G_FILE_TEST_IS_REGULAR)
      ? exif_data_new_from_file (input->path)
      : NULL;
  const ExifEntry *entry =
      exif ? exif_content_get_entry (exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
  guint value =
      entry && entry->size >= 2 ? exif_get_short (entry->data, exif_data_get_byte_order (exif)) : 0;

  if (exif)
    exif_data_unref (exif);
  return value < G_N_ELEMENTS (tags) ? tags[value] : NULL;
}

gboolean
fc_is_same_file (const char *path, const char *other)
{
  GStatBuf a, b;
  return other && g_stat (path, &a) == 0 && g_stat (other, &b) == 0 && a.st_dev == b.st_dev &&
      a.st_ino == b.st_ino;
}
