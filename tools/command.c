#include "command.h"

#include "config.h"

#include <signal.h>
#include <unistd.h>

GST_PLUGIN_STATIC_DECLARE (facecluster);

gboolean fc_command_wants_json;
static gint is_interrupted;

static G_GNUC_PRINTF (1, 0) void say (const char *format, va_list values)
{
  g_autofree char *message = g_strdup_vprintf (format, values);
  /* On a terminal, a progress line may be in the way. */
  g_printerr ("%sfacecluster: %s\n", isatty (STDERR_FILENO) ? "\r\033[K" : "", message);
}

void
fc_command_warn (const char *format, ...)
{
  va_list values;
  va_start (values, format);
  say (format, values);
  va_end (values);
}

FcExit
fc_command_misuse (const char *format, ...)
{
  va_list values;
  va_start (values, format);
  say (format, values);
  va_end (values);
  g_printerr ("Try \"%s --help\".\n", g_get_prgname ());
  return FC_EXIT_USAGE;
}

FcExit
fc_command_fail (const GError *error)
{
  fc_command_warn ("%s", error->message);
  return FC_EXIT_FAILED;
}

static gboolean
print_version (const char *option, const char *value, gpointer data, GError **error)
{
  g_print ("facecluster %s\n", FC_VERSION);
  exit (FC_EXIT_DONE);
}

/* GOption leaves "--" in place when what follows it looks like an option. */
static void
remove_separator (char **arguments)
{
  for (char **at = arguments + 1; *at; at++) {
    if (g_str_equal (*at, "--")) {
      g_free (*at);
      memmove (at, at + 1, (g_strv_length (at + 1) + 1) * sizeof *at);
      return;
    }
  }
}

gboolean
fc_command_parse (char ***arguments, const FcUsage *usage)
{
  const GOptionEntry common[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &fc_command_wants_json, "Print the result as JSON", NULL },
    { "version", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, print_version, "Print the version",
        NULL },
    { NULL, 0, 0, 0, NULL, NULL, NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (usage->operands);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, usage->summary);
  if (usage->options)
    g_option_context_add_main_entries (context, usage->options, NULL);
  if (usage->more_options)
    g_option_context_add_main_entries (context, usage->more_options, NULL);
  g_option_context_add_main_entries (context, common, NULL);
  if (!g_option_context_parse_strv (context, arguments, &error)) {
    fc_command_misuse ("%s", error->message);
    return FALSE;
  }
  remove_separator (*arguments);
  guint count = g_strv_length (*arguments) - 1;
  if (count >= usage->min_operands && count <= usage->max_operands)
    return TRUE;
  fc_command_misuse ("Usage: %s [OPTION...] %s", g_get_prgname (), usage->operands);
  return FALSE;
}

void
fc_command_start_gstreamer (void)
{
  if (gst_is_initialized ())
    return;
  gst_init (NULL, NULL);
  GST_PLUGIN_STATIC_REGISTER (facecluster);
}

static void
on_signal (int number)
{
  g_atomic_int_set (&is_interrupted, TRUE);
}

void
fc_command_catch_signals (void)
{
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART };
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
}

gboolean
fc_command_is_interrupted (void)
{
  return g_atomic_int_get (&is_interrupted);
}
