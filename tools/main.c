/* facecluster: says who appears when. docs/command.md is its manual. */
#include "command.h"

#include <locale.h>
#include <stdio.h>

static const struct {
  const char *name, *summary;
  FcExit (*run) (char ***arguments);
} verbs[] = {
  { "recluster", "Cluster a cast again, from its store alone", fc_verb_recluster },
  { "name", "Name a person, or many from labelled portraits", fc_verb_name },
  { "merge", "Make several people one", fc_verb_merge },
  { "split", "Make one person two", fc_verb_split },
  { "move", "Give a track to another person", fc_verb_move },
  { "find", "List where the person in a photo appears", fc_verb_find },
  { "forget", "Erase a person", fc_verb_forget },
  { "join", "Merge casts, without their videos", fc_verb_join },
  { "evaluate", "Score a cast against the truth", fc_verb_evaluate },
  { "render", "Write an annotated or redacted video, a reel or a contact sheet", fc_verb_render },
  { "models", "Fetch and verify the networks", fc_verb_models },
};

char *
fc_command_list_verbs (void)
{
  GString *text = g_string_new ("Verbs (each has its own --help):");
  for (gsize i = 0; i < G_N_ELEMENTS (verbs); i++)
    g_string_append_printf (text, "\n  %-10s %s", verbs[i].name, verbs[i].summary);
  return g_string_free (text, FALSE);
}

/* Names and paths are UTF-8 in every locale; GLib's own handlers would turn them into "?" in C. */
static void
print_out (const char *text)
{
  fputs (text, stdout);
}

static void
print_error (const char *text)
{
  fputs (text, stderr);
}

static FcExit
dispatch (char **argv)
{
  for (gsize i = 0; argv[1] && i < G_N_ELEMENTS (verbs); i++) {
    if (g_str_equal (argv[1], verbs[i].name)) {
      g_autofree char *name = g_strconcat ("facecluster ", verbs[i].name, NULL);
      g_auto (GStrv) arguments = g_strdupv (argv + 1);
      g_set_prgname (name);
      return verbs[i].run (&arguments);
    }
  }
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_set_prgname ("facecluster");
  return fc_verb_add (&arguments);
}

int
main (int argc, char **argv)
{
  setlocale (LC_CTYPE, "C.UTF-8");
  g_set_print_handler (print_out);
  g_set_printerr_handler (print_error);
  FcExit status = dispatch (argv);
  if (fflush (stdout) != 0 || ferror (stdout)) {
    fc_command_warn ("Cannot write to standard output");
    return FC_EXIT_FAILED;
  }
  return status;
}
