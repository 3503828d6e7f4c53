/* Finds the models on disk. Nothing here fetches them: that is "facecluster models". */
#pragma once

#include <glib.h>

/* @chosen if it is set, else the default model @name from the first folder that has it:
 * FACECLUSTER_MODEL_DIR alone if that is set; else the build tree's, the user's and the system's.
 * The error names the fix. The caller frees the path. */
char *fc_model_locate (const char *chosen, const char *name, GError **error);

/* The user's own folder of models. The caller frees it. */
char *fc_model_user_folder (void);
