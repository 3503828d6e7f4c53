/* corrections.csv: what the user has said about the people. docs/cast.md has the format. A
 * correction points at a face by source, time and place, so it outlives the tracks. */
#pragma once

#include "cluster/rules.h"
#include "store/catalogue.h"

#define FC_CORRECTIONS_NAME "corrections.csv"

typedef struct {
  char *source; /* its name; NULL if the correction has no such face */
  FcTime time;
  FcPoint place; /* inside the face, in the pixels of faces.csv */
  guint track;   /* an index into the catalogue once resolved, or FC_NOBODY */
} FcAnchor;

typedef struct {
  FcRuleKind action;
  FcAnchor face, other;
  char *name;
  char *note; /* the user's own */
} FcCorrection;

/* An array that owns its FcCorrections. */
GArray *fc_corrections_new (void);

/* Appends those in the file at @path. */
gboolean fc_corrections_read (GArray *corrections, const char *path, GError **error);
gboolean fc_corrections_parse (
    GArray *corrections, const char *text, const char *path, GError **error);

/* The cast's own. None if it has no such file, or if @location is NULL. */
GArray *fc_corrections_load (const char *location, GError **error);
gboolean fc_corrections_save (const GArray *corrections, const char *location, GError **error);

/* Appends a copy. If the same is there already, that goes. */
void fc_corrections_add (GArray *corrections, const FcCorrection *correction);

/* Adds the rows of the file at @path to the cast's own. */
gboolean fc_corrections_import (FcStore *store, const char *path, GError **error);

/* Points at the middle of the catalogue's @track. It borrows the source's name. */
FcAnchor fc_anchor_of (const FcCatalogue *catalogue, guint track);

/* Points @anchor there, when it is a stored correction's and so owns its name. */
void fc_anchor_move (FcAnchor *anchor, const FcCatalogue *catalogue, guint track);

/* Finds the track of each anchor. */
void fc_corrections_resolve (GArray *corrections, FcStore *store, const FcCatalogue *catalogue);

/* Whether all its faces were found. */
gboolean fc_correction_is_resolved (const FcCorrection *correction);

const char *fc_correction_action_name (FcRuleKind action);

/* The name as it is kept: composed, with no line breaks or outer spaces. NULL, with an error, if
 * nothing is left or it is too long. The caller frees it. */
char *fc_name_clean (const char *name, GError **error);
