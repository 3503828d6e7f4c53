#include "base/parallel.h"

#include <sched.h>

typedef struct {
  FcJobFunc job;
  gpointer context;
  guint count;
  gint next; /* atomic */
} Batch;

guint
fc_core_count (void)
{
  cpu_set_t allowed;
  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    return g_get_num_processors ();
  return CPU_COUNT (&allowed);
}

static gpointer
work (gpointer data)
{
  Batch *batch = data;
  for (guint index; (index = g_atomic_int_add (&batch->next, 1)) < batch->count;)
    batch->job (index, batch->context);
  return NULL;
}

void
fc_parallel_for (guint count, FcJobFunc job, gpointer context)
{
  Batch batch = { job, context, count, 0 };
  guint n_threads = count > 1 ? MIN (count, fc_core_count ()) : 1;
  g_autofree GThread **helpers = g_new (GThread *, n_threads);

  for (guint i = 1; i < n_threads; i++)
    helpers[i] = g_thread_new ("fc-parallel", work, &batch);
  work (&batch);
  for (guint i = 1; i < n_threads; i++)
    g_thread_join (helpers[i]);
}
