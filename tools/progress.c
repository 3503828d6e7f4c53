#include "progress.h"

#include "base/text.h"

#include <unistd.h>

/* In microseconds. A log file gets a line now and then, where a terminal gets one that changes. */
#define TERMINAL_INTERVAL (G_USEC_PER_SEC / 5)
#define LOG_INTERVAL (G_GINT64_CONSTANT (2) * G_USEC_PER_SEC)

struct FcProgress {
  guint n_inputs;
  gboolean is_quiet, is_terminal;
  gint64 started;
  GMutex lock; /* guards the rest */
  guint n_finished;
  double *shares, total;
  gint64 next_line;
};

FcProgress *
fc_progress_new (guint n_inputs, gboolean is_quiet)
{
  FcProgress *progress = g_new (FcProgress, 1);
  *progress = (FcProgress){ .n_inputs = n_inputs,
    .is_quiet = is_quiet,
    .is_terminal = isatty (STDERR_FILENO),
    .started = g_get_monotonic_time (),
    .shares = g_new0 (double, n_inputs) };
  progress->next_line =
      progress->started + (progress->is_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
  g_mutex_init (&progress->lock);
  return progress;
}

void
fc_progress_free (FcProgress *progress)
{
  if (progress->is_terminal && !progress->is_quiet)
    g_printerr ("\r\033[K");
  g_mutex_clear (&progress->lock);
  g_free (progress->shares);
  g_free (progress);
}

static void
show (FcProgress *progress, guint input, double share, gint64 position)
{
  gint64 now = g_get_monotonic_time (), elapsed = now - progress->started;

  progress->total += share - progress->shares[input];
  progress->shares[input] = share;
  if (progress->is_quiet || now < progress->next_line)
    return;
  progress->next_line =
      now + (progress->is_terminal ? TERMINAL_INTERVAL : MAX (LOG_INTERVAL, elapsed / 4));

  double done = progress->total / progress->n_inputs;
  g_autofree char *clock = fc_text_of_time (
      done > 0 ? (FcTime) (1000.0 * (double) elapsed * (1 - done) / done) : position, TRUE);
  g_autoptr (GString) line = g_string_new (progress->is_terminal ? "\r\033[K" : "");
  if (progress->n_inputs > 1)
    g_string_append_printf (line, "%u of %u read, ", progress->n_finished, progress->n_inputs);
  if (done == 0 && position <= 0)
    return;
  if (done > 0)
    g_string_append_printf (line, "%.0f %%, %s left", 100 * done, clock);
  else
    g_string_append_printf (line, "%s seen; Ctrl-C finishes", clock);
  g_printerr ("%s%s", line->str, progress->is_terminal ? "" : "\n");
}

void
fc_progress_update (FcProgress *progress, guint input, gint64 position, gint64 duration)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&progress->lock);
  show (progress, input, duration > 0 ? CLAMP ((double) position / (double) duration, 0, 1) : 0,
      position);
}

void
fc_progress_finish (FcProgress *progress, guint input)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&progress->lock);
  progress->n_finished++;
  show (progress, input, 1, 0);
}
