/* A library's symbols are sought in the application before its own dependencies. Two kinds of
 * application would crash OpenVINO that way. For those it is bound deeply, which the others cannot
 * have: it goes round sanitizers and replacements of malloc(). */
#include "vision/openvino.h"

#include "base/error.h"
#include "config.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>

FcOpenVino fc_ov;

/* The file that the application's libraries get @symbol from, or "". */
static const char *
provider_of (const char *symbol)
{
  void *address = dlsym (RTLD_DEFAULT, symbol);
  Dl_info owner;
  return address && dladdr (address, &owner) ? owner.dli_fname : "";
}

/* Stops with 1 at the C++ library, and with -1 at libunwind. */
static int
find_first_runtime (struct dl_phdr_info *library, size_t size, void *data)
{
  return strstr (library->dlpi_name, "/libstdc++") ? 1
      : strstr (library->dlpi_name, "/libunwind")  ? -1
                                                   : 0;
}

static gboolean
choose_flags (int *flags, GError **error)
{
  /* OpenVINO's symbols have no versions, so ours would call into another release. */
  const char *openvino = provider_of ("get_openvino_version");
  gboolean has_another =
      *openvino && !g_str_has_suffix (openvino, strrchr (FC_OPENVINO_LIBRARY, '.'));
  /* GStreamer may bring libunwind. A C++ library that came before it, as with SciPy in Python,
   * throws through libgcc, and an exception that one starts the other cannot finish. Bound deeply,
   * OpenVINO always takes libgcc. */
  gboolean has_libunwind = strstr (provider_of ("_Unwind_Resume"), "/libunwind") != NULL;
  gboolean throws_by_libgcc = !has_libunwind || dl_iterate_phdr (find_first_runtime, NULL) > 0;

  *flags = RTLD_LAZY | (has_another || (has_libunwind && throws_by_libgcc) ? RTLD_DEEPBIND : 0);
  return !has_another || throws_by_libgcc ||
      fc_fail (error, FC_ERROR_MODEL,
          "This program has another OpenVINO, %s. For ours to work beside it, link the program "
          "with libgcc_s before GStreamer",
          openvino);
}

/* OpenVINO would load its plugins in the usual way, unless they are there already. One that fails,
 * such as the GPU's without OpenCL, is reported by OpenVINO if it is wanted. */
static void
load_plugins (int flags)
{
  Dl_info api;
  glob_t found;

  dladdr ((void *) fc_ov.core_create, &api);
  g_autofree char *folder = g_path_get_dirname (api.dli_fname);
  g_autofree char *pattern = g_build_filename (
      folder, "{.,openvino-*}", "libopenvino_{*_plugin,ir_frontend,onnx_frontend}.so*", NULL);
  glob (pattern, GLOB_BRACE, NULL, &found);
  for (gsize i = 0; i < found.gl_pathc; i++)
    dlopen (found.gl_pathv[i], flags);
  globfree (&found);
}

gboolean
fc_openvino_load (GError **error)
{
  int flags;
  if (!choose_flags (&flags, error))
    return FALSE;

  void *library = dlopen (FC_OPENVINO_LIBRARY, flags);
  gboolean is_whole = library != NULL;

#define BIND(name) is_whole = is_whole && (fc_ov.name = dlsym (library, "ov_" #name));
  FC_OPENVINO_FUNCTIONS (BIND)
  if (!is_whole)
    return fc_fail (error, FC_ERROR_MODEL, "Cannot load OpenVINO: %s", dlerror ());
  if (flags & RTLD_DEEPBIND)
    load_plugins (flags);
  return TRUE;
}
