#include "render-output.h"

#include "base/error.h"
#include "inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

static gboolean
cannot_write (const char *path, GError **error)
{
  return fc_fail (error, FC_ERROR_STORE, "Cannot write %s: %s", path, g_strerror (errno));
}

gboolean
fc_render_output_begin (FcRenderOutput *output, const char *path, gboolean may_replace,
    const FcStore *store, const FcCast *cast, const char *video, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *draft = g_build_filename (folder, ".facecluster-XXXXXX.part", NULL);
  gboolean is_source = fc_is_same_file (path, video);

  for (guint i = 0; i < cast->catalogue->sources->len; i++)
    is_source |= fc_is_same_file (path, fc_catalogue_source (cast->catalogue, i)->path);
  if (is_source)
    return fc_fail (error, FC_ERROR_INPUT, "%s is a source, and is never overwritten", path);
  /* Erasing a person from the cast would not reach such a file. */
  if (fc_is_same_file (folder, store->location))
    return fc_fail (error, FC_ERROR_INPUT, "%s is inside the cast; write it elsewhere", path);
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return fc_fail (error, FC_ERROR_INPUT, "%s is not a plain file", path);
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !may_replace)
    return fc_fail (error, FC_ERROR_INPUT, "%s exists; --force replaces it", path);

  int descriptor = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return cannot_write (path, error);
  *output = (FcRenderOutput){ g_strdup (path), g_steal_pointer (&draft) };
  return g_close (descriptor, error);
}

gboolean
fc_render_output_commit (FcRenderOutput *output, GError **error)
{
  int descriptor = g_open (output->draft, O_WRONLY | O_CLOEXEC, 0);
  gboolean is_done = (descriptor >= 0 && g_fsync (descriptor) == 0 &&
                         g_rename (output->draft, output->path) == 0) ||
      cannot_write (output->path, error);

  if (descriptor >= 0)
    g_close (descriptor, NULL);
  if (is_done)
    g_clear_pointer (&output->draft, g_free);
  return is_done;
}

void
fc_render_output_clear (FcRenderOutput *output)
{
  if (output->draft)
    g_unlink (output->draft);
  g_clear_pointer (&output->draft, g_free);
  g_clear_pointer (&output->path, g_free);
}
