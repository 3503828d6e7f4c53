/* A set of files that replace their old versions together, and only if all were written. */
#pragma once

#include <glib.h>

typedef struct FcOutput FcOutput;

FcOutput *fc_output_new (const char *folder);
/* Removes whatever was not committed. */
void fc_output_free (FcOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcOutput, fc_output_free)

/* Starts the file @name, which may be in a subfolder, and ends the one before. Returns a buffer
 * to append its contents to. A failure is remembered until the commit. */
GString *fc_output_begin (FcOutput *output, const char *name);

/* Writes out the buffer if it has grown large. Call it between the rows of a long file. */
void fc_output_drain (FcOutput *output);

/* At the commit, deletes the files in @subfolder that are named by a number and @suffix, and are
 * not of this set. */
void fc_output_own_numbered (FcOutput *output, const char *subfolder, const char *suffix);

gboolean fc_output_commit (FcOutput *output, GError **error);
