/* Draws an evaluation's confusion matrix. */
#pragma once

#include "cast/truth.h"

/* A PNG with a row for each true person, largest first, and a column for each person found, under
 * its match. It shows the largest of a large cast. */
gboolean fc_confusion_write (const FcEvaluation *evaluation, const char *path, GError **error);
