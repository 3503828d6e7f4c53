/* The store's sources and tracks in memory, without their faces, pictures and vectors. */
#pragma once

#include "store/runs.h"

typedef struct {
  gint64 id, run;
  char *name, *path, *detector;
  FcRunState state;
  gboolean is_live;
  FcLinkChoice links;
  int rate_numerator, rate_denominator;
  gint64 frames;
  FcTime duration;
  GArray *marks;                /* FcClockMark, by frame */
  guint first_track, end_track; /* its stretch of the catalogue's tracks */
} FcSource;

typedef struct {
  gint64 row;
  guint source;  /* an index into the catalogue's sources */
  gint64 chain;  /* FcTrack.id: the same for all pieces of a track in one source */
  gint64 number; /* what users know it by; see fc_catalogue_number_tracks() */
  gint64 first_frame, last_frame;
  FcTime start, end;
  gint64 seen_at; /* wall-clock microseconds */
  int width, height;
  gboolean is_stereo;
  FcTime middle_time; /* one of its faces, for corrections to point at */
  FcPoint middle;
  float size_px;                             /* of that face */
  float least_disparity, greatest_disparity; /* NaN if it was never seen in both views */
  float quality;
  guint person; /* 0 for none */
  float fit;    /* how like the rest of its person it is, where that was worked out; else 1 */
} FcEntry;

typedef struct {
  GArray *sources; /* FcSource, by id */
  GArray *tracks;  /* FcEntry, by source and first frame */
  GHashTable *index_of_row;
} FcCatalogue;

/* Call it inside a transaction, with the other reads that must agree with it. */
FcCatalogue *fc_catalogue_load (FcStore *store, GError **error);
void fc_catalogue_free (FcCatalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcCatalogue, fc_catalogue_free)

static inline FcEntry *
fc_catalogue_track (const FcCatalogue *catalogue, guint index)
{
  return &g_array_index (catalogue->tracks, FcEntry, index);
}

static inline FcSource *
fc_catalogue_source (const FcCatalogue *catalogue, guint index)
{
  return &g_array_index (catalogue->sources, FcSource, index);
}

static inline float
fc_entry_seconds (const FcEntry *entry)
{
  return (float) fc_seconds (entry->end - entry->start);
}

/* FALSE for a track of a run that is not current. */
gboolean fc_catalogue_find_row (const FcCatalogue *catalogue, gint64 row, guint *index);

/* Numbers the tracks through the whole cast, after their people have changed. The first source's
 * keep the ids that the metas had. Pieces share a number for as long as they share a person. */
void fc_catalogue_number_tracks (FcCatalogue *catalogue);

/* The mark in force at @frame, or NULL. */
const FcClockMark *fc_source_mark_at (const FcSource *source, gint64 frame);
