/* Spreads independent jobs over the cores. */
#pragma once

#include <glib.h>

typedef void (*FcJobFunc) (guint index, gpointer context);

/* Calls @job for each index below @count, in any order and on any thread, and returns when all
 * are done. A job that writes only what its index owns gives the same result on any machine size.
 */
void fc_parallel_for (guint count, FcJobFunc job, gpointer context);

/* The cores that this process may use: fewer than the machine's under taskset or Slurm. */
guint fc_core_count (void);
