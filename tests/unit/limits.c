/* Files past a limit are refused by name, and those just inside it are read. The process may not
 * take more than a gigabyte or a minute of processor time meanwhile. */
#include "base/bounds.h"
#include "base/error.h"
#include "cast/corrections.h"
#include "unit.h"
#include "vision/embedder-description.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEADER "action,source,time,x,y,name,note\n"

static void
cap_resources (void)
{
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* they map terabytes */
  setrlimit (RLIMIT_DATA, &(struct rlimit){ 1 << 30, 1 << 30 });
#endif
  setrlimit (RLIMIT_CPU, &(struct rlimit){ 60, 60 });
}

/* It takes no room on the disk. */
static char *
hollow_file (gint64 size)
{
  char *path;
  int file = g_file_open_tmp (NULL, &path, NULL);
  g_assert_cmpint (ftruncate (file, size), ==, 0);
  close (file);
  return path;
}

static void
assert_past_limit (gboolean result, GError **error)
{
  g_assert_false (result);
  g_assert_error (*error, FC_ERROR, FC_ERROR_LIMIT);
  g_assert_nonnull (strstr ((*error)->message, "limit of"));
  g_clear_error (error);
}

static void
files_that_are_too_large_are_not_read (void)
{
  g_autoptr (GArray) corrections = fc_corrections_new ();
  g_autofree char *table = hollow_file (FC_MAX_TABLE_BYTES + 1);
  g_autofree char *model = hollow_file (FC_MAX_DESCRIPTION_BYTES + 1);
  g_autofree char *film = hollow_file (G_GINT64_CONSTANT (8) << 30);
  FcEmbedderDescription description;
  GError *error = NULL;

  cap_resources ();
  assert_past_limit (fc_corrections_read (corrections, table, &error), &error);
  assert_past_limit (fc_corrections_read (corrections, film, &error), &error);
  assert_past_limit (fc_corrections_read (corrections, "/dev/zero", &error), &error);
  assert_past_limit (fc_embedder_description_read (&description, model, &error), &error);
  fc_embedder_description_clear (&description);
  g_remove (table);
  g_remove (model);
  g_remove (film);
}

static void
corrections_are_counted (void)
{
  g_autoptr (GString) text = g_string_new (HEADER);
  g_autoptr (GArray) corrections = fc_corrections_new ();
  GError *error = NULL;

  cap_resources ();
  for (int i = 0; i < FC_MAX_CORRECTIONS; i++)
    g_string_append_printf (text, "move,a.mp4,%d,1,1\n", i);
  g_assert_true (fc_corrections_parse (corrections, text->str, "c.csv", NULL));
  g_string_append (text, "move,b.mp4,0,1,1\n");
  assert_past_limit (
      fc_corrections_parse (g_array_set_size (corrections, 0), text->str, "c.csv", &error), &error);
}

static void
names_are_measured (void)
{
  g_autofree char *name = g_strnfill (FC_MAX_NAME_BYTES + 1, 'a');
  g_autofree char *longest = fc_name_clean (name + 1, NULL);

  g_assert_nonnull (longest);
  g_assert_null (fc_name_clean (name, NULL));
}

/* One cell, one row or the empty rows may be most of a file. */
static void
lopsided_tables_are_read (void)
{
  static const char *const fillers[] = { "\xc2\xa0", ",", "\n" };

  cap_resources ();
  for (gsize i = 0; i < G_N_ELEMENTS (fillers); i++) {
    g_autoptr (GString) text = g_string_new (HEADER "move,a.mp4,0,1,1,,");
    g_autoptr (GArray) corrections = fc_corrections_new ();
    while (text->len < FC_MAX_TABLE_BYTES / 8)
      g_string_append (text, fillers[i]);
    g_assert_true (fc_corrections_parse (corrections, text->str, "c.csv", NULL));
    g_assert_cmpuint (corrections->len, ==, 1);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (files_that_are_too_large_are_not_read);
  ADD_TEST (corrections_are_counted);
  ADD_TEST (names_are_measured);
  ADD_TEST (lopsided_tables_are_read);
  return g_test_run ();
}
