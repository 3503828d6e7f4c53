/* Which clusters are people, and which are too poor to be anyone. */
#pragma once

#include "cluster/nodes.h"

/* A track below this quality can join a person, but is too poor to be one by itself. */
#define FC_MIN_FOUNDING_QUALITY 0.2F

/* Whether a track that resembles nobody is a new person. */
gboolean fc_can_found (float quality, float seconds);

/* Finds the clusters that are mostly of poor faces with only their blur in common, and takes away
 * their nodes' vectors and quality, so that they attract nobody and found nobody. Renumbers
 * @labels. */
void fc_discard_blurs (FcNodes *nodes, guint *labels, const FcProblem *problem);

/* Returns the person of each label, numbered from 0, or FC_NOBODY; the caller frees it. With
 * @keep_all, every cluster is a person. */
guint *fc_number_people (const FcNodes *nodes, const guint *labels, gboolean keep_all);
