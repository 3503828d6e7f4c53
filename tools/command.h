/* What the verbs of the facecluster command share. */
#pragma once

#include "cast/cast.h"

#include <gst/gst.h>

typedef enum {
  FC_EXIT_DONE,
  FC_EXIT_FAILED,
  FC_EXIT_USAGE,
} FcExit;

/* Each verb gets the arguments after its name, NULL-terminated, and may change them. GStreamer is
 * initialised, with the elements built in, only once fc_command_start_gstreamer() is called. */
FcExit fc_verb_add (char ***arguments);
FcExit fc_verb_recluster (char ***arguments);
FcExit fc_verb_name (char ***arguments);
FcExit fc_verb_merge (char ***arguments);
FcExit fc_verb_split (char ***arguments);
FcExit fc_verb_move (char ***arguments);
FcExit fc_verb_find (char ***arguments);
FcExit fc_verb_forget (char ***arguments);
FcExit fc_verb_join (char ***arguments);
FcExit fc_verb_evaluate (char ***arguments);
FcExit fc_verb_render (char ***arguments);
FcExit fc_verb_models (char ***arguments);

/* Set by --json, which every verb has: standard output is then one JSON object. */
extern gboolean fc_command_wants_json;

typedef struct {
  const char *operands; /* as --help shows them */
  const char *summary;
  guint min_operands, max_operands;
  const GOptionEntry *options;      /* or NULL */
  const GOptionEntry *more_options; /* or NULL */
} FcUsage;

/* Takes the options out of *@arguments, and leaves the operands from index 1. Handles --help.
 * Returns FALSE after telling the user of wrong usage. */
gboolean fc_command_parse (char ***arguments, const FcUsage *usage);

/* These print to standard error; the last two return the exit status that goes with it. */
void fc_command_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);
FcExit fc_command_misuse (const char *format, ...) G_GNUC_PRINTF (1, 2);
FcExit fc_command_fail (const GError *error);

void fc_command_start_gstreamer (void);

/* From now on SIGINT and SIGTERM only make fc_command_is_interrupted() true. A second one kills. */
void fc_command_catch_signals (void);
gboolean fc_command_is_interrupted (void);

/* For --help. The caller frees it. */
char *fc_command_list_verbs (void);
