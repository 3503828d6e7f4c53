/* Shows on standard error how far a set of inputs has got, and the time left. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct FcProgress FcProgress;

FcProgress *fc_progress_new (guint n_inputs, gboolean is_quiet);
/* Clears the line. */
void fc_progress_free (FcProgress *progress);

/* @position and @duration are nanoseconds; a duration that is not positive is not known. */
void fc_progress_update (FcProgress *progress, guint input, gint64 position, gint64 duration);
void fc_progress_finish (FcProgress *progress, guint input);
