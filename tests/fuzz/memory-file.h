/* For the parsers that take a path. */
#pragma once

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The path of a file that holds @data until the next call. The caller frees the path. */
static inline char *
memory_file (const char *data, gsize size)
{
  static int file = -1;

  if (file < 0)
    file = memfd_create ("fuzz", 0);
  g_assert_true (ftruncate (file, 0) == 0 && pwrite (file, data, size, 0) == (gssize) size);
  return g_strdup_printf ("/proc/self/fd/%d", file);
}
