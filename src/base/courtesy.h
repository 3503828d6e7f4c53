/* Lets the decoder go first, while there is time to spare.
 *
 * A decoder's threads wait on each other. When one is queued behind a run of a network, the rest
 * stall and their cores idle. A lower priority would cure that, but cannot be raised again when the
 * machine is busy with other work. So our threads yield, and only while they keep up. */
#pragma once

#include <glib.h>

/* Says that @waiting of at most @capacity items are queued for the calling thread. */
void fc_courtesy_note_backlog (guint waiting, guint capacity);

/* Yields the core, if the calling thread's last backlog was noted and short. */
void fc_courtesy_give_way (void);
