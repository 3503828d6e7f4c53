#include "base/courtesy.h"

static _Thread_local gboolean has_time;

void
fc_courtesy_note_backlog (guint waiting, guint capacity)
{
  has_time = waiting < capacity / 2;
}

void
fc_courtesy_give_way (void)
{
  if (has_time)
    g_thread_yield ();
}
