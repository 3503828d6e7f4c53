/* Drops the tracks that are too short to be faces, and links the rest. One thread at a time. */
#pragma once

#include "track/record.h"

typedef enum {
  FC_LINKS_ALL,
  FC_LINKS_MUST,
  FC_LINKS_CANNOT,
  FC_LINKS_NONE,
} FcLinkChoice;

static inline gboolean
fc_links_include (FcLinkChoice choice, FcLinkKind kind)
{
  return choice == FC_LINKS_ALL ||
      choice == (kind == FC_LINK_MUST ? FC_LINKS_MUST : FC_LINKS_CANNOT);
}

typedef struct {
  guint min_frames;
  FcLinkChoice links;
} FcLinkerParams;

extern const FcLinkerParams fc_linker_defaults;

typedef struct FcLinker FcLinker;

FcLinker *fc_linker_new (const FcLinkerParams *params);
void fc_linker_free (FcLinker *linker);

/* The record to hand on in place of @record. Each of its tracks is linked to those handed on
 * before it. The caller owns the result. */
FcRecord *fc_linker_process (FcLinker *linker, FcRecord *record);
