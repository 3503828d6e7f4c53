/* Reads one source through facedetect-track into whatever elements follow. Any thread may run one.
 */
#pragma once

#include "command.h"
#include "inputs.h"

typedef struct {
  const FcInput *input;
  const FcInput *right; /* the right eye's, or NULL */
  const char *detector; /* NULL for the one in the options */
  GstElement *tail;     /* floating; its "sink" pad gets the frames with their metas */
  /* Both may be NULL. The times are negative where they are not known. */
  void (*progress) (gint64 position, gint64 duration, gpointer context);
  void (*message) (const GstStructure *message, gpointer context);
  gpointer context;
  guint n_at_once; /* readings that share the cores, this one too; 0 is 1 */
} FcReading;

/* Returns at the end, or after an interrupt. Prints the warnings. A video that breaks off is no
 * failure. An error in the GST_RESOURCE_ERROR domain is about the cast or a model, and would
 * strike any other source too; the rest are about this one. */
gboolean fc_reading_run (const FcReading *reading, GError **error);
