/* Re-clusters and rewrites the reports on a thread of its own, while tracks keep coming. */
#pragma once

#include "ingest/intake.h"

/* Called on that thread, with the new @cast or with the @error that kept it from being made. */
typedef void (*FcSnapshotFunc) (const FcCast *cast, const GError *error, gpointer context);

typedef struct FcSnapshots FcSnapshots;

/* Borrows @settings and @intake, which gets each snapshot's people. */
FcSnapshots *fc_snapshots_new (const FcStore *store, const FcSettings *settings, FcIntake *intake,
    FcSnapshotFunc done, gpointer context, GError **error);

/* Waits for a snapshot that is under way. */
void fc_snapshots_free (FcSnapshots *snapshots);

/* Returns at once; requests that come while one is being made count as one. Live tracks seen
 * before @erase_before (wall-clock microseconds; 0 for none) are erased first. */
void fc_snapshots_request (FcSnapshots *snapshots, gint64 erase_before);
