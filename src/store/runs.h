/* Sources, and the runs that read them. A source's earlier run stands until a new one finishes. */
#pragma once

#include "base/clock.h"
#include "store/store.h"
#include "track/linker.h"

/* Who a source is. */
typedef struct {
  char *key;  /* the same key is the same source */
  char *name; /* for people; made unique when it is stored */
  char *path; /* of a local file, else NULL */
  gint64 file_size, file_time;
} FcOrigin;

/* From the source's @uri, if it has one, and the @name that the user gave it, if any. Each live
 * run is a source of its own. A URI's password and query are not kept. */
FcOrigin fc_origin_new (const char *uri, const char *name, gboolean is_live);
void fc_origin_clear (FcOrigin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FcOrigin, fc_origin_clear)

typedef enum {
  FC_RUN_UNFINISHED, /* it is going on, or was killed */
  FC_RUN_PARTIAL,    /* it was stopped, or the file broke off */
  FC_RUN_COMPLETE,
} FcRunState;

typedef struct {
  gboolean is_live;
  const char *settings; /* all that shapes the tracks, to tell whether a new run would differ */
  const char *detector;
  FcLinkChoice links;
  int rate_numerator, rate_denominator; /* frames a second; 0 / 1 if it varies */
} FcRunFacts;

#define FC_NO_CLOCK (-1)

/* Ties a frame to the stream's other clocks. It holds until the next mark. */
typedef struct {
  gint64 frame;
  FcTime time;
  gint64 timecode;   /* frames since midnight, or FC_NO_CLOCK */
  int timecode_rate; /* thousandths of a frame a second */
  gboolean drop_frame;
  gint64 wall_clock; /* microseconds since 1970, or FC_NO_CLOCK */
} FcClockMark;

/* The source's id, which it gets now if it is new. Call it inside a write transaction. */
gint64 fc_source_register (FcStore *store, const FcOrigin *origin);

/* Whether the file has been read whole with these @settings, and has not changed since. */
gboolean fc_source_is_current (FcStore *store, const FcOrigin *origin, const char *settings);

/* Returns the run's id, or 0. */
gint64 fc_run_begin (
    FcStore *store, const FcOrigin *origin, const FcRunFacts *facts, GError **error);

/* These two belong inside a write transaction. */
void fc_run_set_progress (FcStore *store, gint64 run, gint64 frames, FcTime duration);
void fc_run_add_mark (FcStore *store, gint64 run, const FcClockMark *mark);

/* Makes @run the source's one run; its tracks take over the people of the tracks they replace.
 * A partial run does not replace a longer one: it is dropped, and @is_kept is set to FALSE. */
gboolean fc_run_finish (
    FcStore *store, gint64 run, FcRunState state, gboolean *is_kept, GError **error);

/* If this fails, the run stays as an unfinished one, which does no harm. */
void fc_run_drop (FcStore *store, gint64 run);
