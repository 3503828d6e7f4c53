/* The options that are elements' properties. Their names, help, ranges and defaults come from the
 * elements, so they stand once. The values given are the process's, set before any thread starts.
 */
#pragma once

#include "command.h"

typedef enum {
  FC_CHOICES_CLUSTERING = 1 << 0, /* all that recluster can change */
  FC_CHOICES_TRACKS = 1 << 1,     /* all that shapes a source's tracks */
  FC_CHOICES_RUN = 1 << 2,        /* the rest */
  FC_CHOICES_PICTURES = 1 << 3,   /* all that render takes */
} FcChoices;

/* Starts GStreamer. The entries last as long as the process. */
const GOptionEntry *fc_choices_entries (FcChoices groups);

/* Sets each property of @element that was given as an option. */
void fc_choices_apply (GstElement *element);

/* The same for the @settings. */
void fc_choices_override (FcSettings *settings);

/* The value given for the property @name, or NULL. */
const GValue *fc_choices_get (const char *name);

/* The FC_CHOICES_TRACKS that differ from the defaults, as text. The caller frees it. */
char *fc_choices_describe_tracks (void);
