/* Takes one run's tracks into the store: describes each, and in a live run says who it is. */
#pragma once

#include "cast/describer.h"
#include "cast/gallery.h"

typedef struct {
  const FcTrack *track;
  guint person;     /* 0 if the track is too poor to place */
  const char *name; /* NULL if the person has none */
  float score;
  gboolean is_new; /* the person's first track */
} FcPlacement;

typedef void (*FcPlacedFunc) (const FcPlacement *placement, gpointer context);

/* One thread at a time may use it, but for fc_intake_offer_gallery(). */
typedef struct FcIntake FcIntake;

/* Borrows @store. Checks the embedder's files. */
FcIntake *fc_intake_new (FcStore *store, const FcSettings *settings, GError **error);
void fc_intake_free (FcIntake *intake);

/* From now on each track is matched to the cast's people, and @placed is called once it is stored.
 */
gboolean fc_intake_start_placing (
    FcIntake *intake, FcPlacedFunc placed, gpointer context, GError **error);

/* Takes @gallery, a snapshot's, in place of its own. The snapshot began when the highest person id
 * was @last_person. Any thread may call this. */
void fc_intake_offer_gallery (FcIntake *intake, FcGallery *gallery, guint last_person);

/* Stores @track in one transaction. @seen_at: wall-clock microseconds. */
gboolean fc_intake_add (
    FcIntake *intake, gint64 run, const FcTrack *track, gint64 seen_at, GError **error);
