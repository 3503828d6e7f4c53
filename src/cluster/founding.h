/* Which clusters are people, and which are too poor to be anyone. */
#pragma once

#include "cluster/nodes.h"

/* A track below this quality can join a person, but is too poor to be one by itself. */
#define FC_MIN_FOUNDING_QUALITY 0.2F

/* Whether a track that resembles nobody is a new person. */
gboolean fc_can_found (float quality, float seconds);

/* Returns the person of each label, numbered from 0, or FC_NOBODY; the caller frees it. With
 * @keep_all, every cluster is a person. Renumbers @labels. */
guint *fc_number_people (
    const FcNodes *nodes, guint *labels, const FcProblem *problem, gboolean keep_all);
