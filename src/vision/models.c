#include "vision/models.h"

#include "base/error.h"
#include "config.h"

#include <dlfcn.h>

/* build/models, for the plugin in build/plugin and the command in build/tools. It is found from
 * this code's own file, so that no path of the build is compiled into an installed copy. */
static char *
build_tree_folder (void)
{
  static const char anchor = 0;
  Dl_info info;
  gboolean is_plugin = dladdr (&anchor, &info) && g_str_has_suffix (info.dli_fname, ".so");
  g_autofree char *file =
      is_plugin ? g_strdup (info.dli_fname) : g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (file ? file : "/");
  return g_build_filename (folder, "..", "models", NULL);
}

char *
fc_model_user_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "facecluster", "models", NULL);
}

static GPtrArray *
model_folders (void)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);
  const char *chosen = g_getenv ("FACECLUSTER_MODEL_DIR");

  if (chosen && *chosen) {
    g_ptr_array_add (folders, g_strdup (chosen));
    return folders;
  }
  g_ptr_array_add (folders, build_tree_folder ());
  g_ptr_array_add (folders, fc_model_user_folder ());
  g_ptr_array_add (folders, g_strdup (FC_SYSTEM_MODEL_DIR));
  return folders;
}

char *
fc_model_locate (const char *chosen, const char *name, GError **error)
{
  if (chosen && *chosen) {
    if (g_file_test (chosen, G_FILE_TEST_IS_REGULAR))
      return g_strdup (chosen);
    g_set_error (error, FC_ERROR, FC_ERROR_MODEL, "The model %s does not exist", chosen);
    return NULL;
  }

  g_autoptr (GPtrArray) folders = model_folders ();
  for (guint i = 0; i < folders->len; i++) {
    g_autofree char *path = g_build_filename (folders->pdata[i], name, NULL);
    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
      "The model %s is not in %s. Fetch it with \"facecluster models\", or set "
      "FACECLUSTER_MODEL_DIR to a folder that has it",
      name, (const char *) folders->pdata[MIN (1, folders->len - 1)]);
  return NULL;
}
