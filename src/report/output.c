#include "report/output.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#define DRAIN_BYTES (1 << 16)
/* New files wait here, so that a crash leaves one thing to clear up. */
#define STAGING ".new-reports"

struct FcOutput {
  char *folder, *staging;
  GPtrArray *names; /* a file is staged under its index here */
  GPtrArray *owned; /* subfolder, suffix, subfolder, ... */
  GString *buffer;
  FILE *file;
  GError *failure;
};

static void
note (FcOutput *output, gboolean ok, const char *name)
{
  if (!ok && !output->failure)
    g_set_error (&output->failure, FC_ERROR, FC_ERROR_STORE, "Cannot write %s/%s: %s",
        output->folder, name, g_strerror (errno));
}

static void
remove_staging (const FcOutput *output)
{
  g_autoptr (GDir) entries = g_dir_open (output->staging, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name (entries));) {
    g_autofree char *path = g_build_filename (output->staging, name, NULL);
    g_unlink (path);
  }
  g_rmdir (output->staging);
}

FcOutput *
fc_output_new (const char *folder)
{
  FcOutput *output = g_new0 (FcOutput, 1);
  output->folder = g_strdup (folder);
  output->staging = g_build_filename (folder, STAGING, NULL);
  output->names = g_ptr_array_new_with_free_func (g_free);
  output->owned = g_ptr_array_new ();
  output->buffer = g_string_new (NULL);
  remove_staging (output);
  note (output, g_mkdir (output->staging, 0700) == 0, STAGING);
  return output;
}

static const char *
current_name (const FcOutput *output)
{
  return output->names->pdata[output->names->len - 1];
}

static void
write_buffer (FcOutput *output)
{
  if (output->file)
    note (output,
        fwrite (output->buffer->str, 1, output->buffer->len, output->file) == output->buffer->len,
        current_name (output));
  g_string_truncate (output->buffer, 0);
}

static void
end_file (FcOutput *output)
{
  write_buffer (output);
  if (output->file)
    note (output, fclose (g_steal_pointer (&output->file)) == 0, current_name (output));
}

void
fc_output_free (FcOutput *output)
{
  end_file (output);
  remove_staging (output);
  g_clear_error (&output->failure);
  g_string_free (output->buffer, TRUE);
  g_ptr_array_unref (output->owned);
  g_ptr_array_unref (output->names);
  g_free (output->staging);
  g_free (output->folder);
  g_free (output);
}

GString *
fc_output_begin (FcOutput *output, const char *name)
{
  g_autofree char *staged = g_strdup_printf ("%s/%u", output->staging, output->names->len);

  end_file (output);
  g_ptr_array_add (output->names, g_strdup (name));
  if (!output->failure) {
    int descriptor = open (staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    output->file = descriptor < 0 ? NULL : fdopen (descriptor, "w");
    note (output, output->file != NULL, name);
  }
  return output->buffer;
}

void
fc_output_drain (FcOutput *output)
{
  if (output->buffer->len >= DRAIN_BYTES)
    write_buffer (output);
}

void
fc_output_own_numbered (FcOutput *output, const char *subfolder, const char *suffix)
{
  g_ptr_array_add (output->owned, (gpointer) subfolder);
  g_ptr_array_add (output->owned, (gpointer) suffix);
}

static void
remove_stale (FcOutput *output, const char *subfolder, const char *suffix, GHashTable *current)
{
  g_autofree char *folder = g_build_filename (output->folder, subfolder, NULL);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *entry; entries && (entry = g_dir_read_name (entries));) {
    g_autofree char *name = g_build_filename (subfolder, entry, NULL);
    g_autofree char *path = g_build_filename (folder, entry, NULL);
    gsize n_digits = strspn (entry, "0123456789");
    if (n_digits > 0 && g_str_equal (entry + n_digits, suffix) &&
        !g_hash_table_contains (current, name))
      note (output, g_unlink (path) == 0, name);
  }
}

gboolean
fc_output_commit (FcOutput *output, GError **error)
{
  g_autoptr (GHashTable) current = g_hash_table_new (g_str_hash, g_str_equal);

  end_file (output);
  for (guint i = 0; i < output->names->len && !output->failure; i++) {
    g_autofree char *staged = g_strdup_printf ("%s/%u", output->staging, i);
    g_autofree char *path = g_build_filename (output->folder, output->names->pdata[i], NULL);
    g_autofree char *parent = g_path_get_dirname (path);
    note (output, g_mkdir_with_parents (parent, 0700) == 0 && g_rename (staged, path) == 0,
        output->names->pdata[i]);
    g_hash_table_add (current, output->names->pdata[i]);
  }
  for (guint i = 0; i < output->owned->len && !output->failure; i += 2)
    remove_stale (output, output->owned->pdata[i], output->owned->pdata[i + 1], current);
  if (!output->failure)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&output->failure));
  return FALSE;
}
