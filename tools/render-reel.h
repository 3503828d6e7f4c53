/* Cuts streams down to one person's appearances, joined end to end. */
#pragma once

#include "command.h"

/* The stretches of @source that have @person, in order; empty if there are none. The caller frees
 * the array. */
GArray *fc_reel_plan (const FcCast *cast, const FcSource *source, const FcPerson *person);

/* One stretch of everything. Cutting by it still gives muxers the timestamps that they need. */
GArray *fc_reel_plan_whole (void);

/* Lets through @pad, which carries raw video or interleaved raw sound, only what is in @plan, with
 * its new times. */
void fc_reel_cut_at (GstPad *pad, GArray *plan);
