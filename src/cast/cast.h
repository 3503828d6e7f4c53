/* A cast as users see it: people, and when each appears. The reports are views of this. */
#pragma once

#include "cast/corrections.h"
#include "cast/settings.h"

typedef struct {
  guint source; /* an index into the catalogue's sources */
  gint64 first_frame;
  FcTime start, end;
  guint first_track, n_tracks; /* a stretch of its person's tracks */
} FcAppearance;

typedef struct {
  guint id;   /* 0 for the tracks that are nobody's */
  char *name; /* NULL if the user gave none */
  FcTime screen_time;
  guint best_track;                          /* the one to show, and to point corrections at */
  float least_disparity, greatest_disparity; /* NaN without stereo */
  GArray *tracks;                            /* guint: indices into the catalogue, rising */
  GArray *appearances;                       /* FcAppearance, in order */
} FcPerson;

typedef struct {
  FcCatalogue *catalogue;
  FcSettings settings;
  GArray *corrections; /* resolved */
  GPtrArray *people;   /* FcPerson, by falling screen time */
  FcPerson *unknown;
  GPtrArray *warnings; /* text for the user */
} FcCast;

/* The sources, tracks and corrections as they are stored, with no people gathered yet. */
FcCast *fc_cast_read (FcStore *store, GError **error);

/* The cast as it was last clustered, with its people and their names. */
FcCast *fc_cast_load (FcStore *store, GError **error);

void fc_cast_free (FcCast *cast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcCast, fc_cast_free)

/* Builds the people from the tracks' person ids, and names them from the corrections. */
void fc_cast_gather_people (FcCast *cast);

static inline FcPerson *
fc_cast_person (const FcCast *cast, guint index)
{
  return cast->people->pdata[index];
}

/* The person's @index-th track. */
static inline FcEntry *
fc_person_track (const FcCast *cast, const FcPerson *person, guint index)
{
  return fc_catalogue_track (cast->catalogue, g_array_index (person->tracks, guint, index));
}

static inline FcAppearance *
fc_person_appearance (const FcPerson *person, guint index)
{
  return &g_array_index (person->appearances, FcAppearance, index);
}

/* NULL if there is none. */
FcPerson *fc_cast_person_by_id (const FcCast *cast, guint id);

/* By id or by name, as a user typed it. */
FcPerson *fc_cast_find_person (const FcCast *cast, const char *text, GError **error);

/* The name, or "Person 7". The caller frees it. */
char *fc_person_label (const FcPerson *person);

/* Whether any of it was made without the networks, and so is far less accurate. */
gboolean fc_cast_is_model_free (const FcCast *cast);
