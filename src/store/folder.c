#include "store/folder.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

static GMutex lock;
static GSList *held_folders;

static gboolean
fail_with_errno (const char *path, GError **error)
{
  return fc_fail (error, FC_ERROR_STORE, "Cannot write the cast %s: %s", path, g_strerror (errno));
}

static gboolean
check_contents (const FcFolder *folder, GError **error)
{
  g_autofree char *database = g_build_filename (folder->path, FC_DATABASE_NAME, NULL);
  if (g_access (folder->path, W_OK) != 0)
    return fail_with_errno (folder->path, error);
  if (g_file_test (database, G_FILE_TEST_EXISTS))
    return TRUE;

  g_autoptr (GDir) entries = g_dir_open (folder->path, 0, error);
  if (entries && g_dir_read_name (entries))
    return fc_fail (error, FC_ERROR_STORE,
        "%s holds other files and is not a cast; name a new or empty folder", folder->path);
  return entries &&
      (fchmod (folder->descriptor, 0700) == 0 || fail_with_errno (folder->path, error));
}

static gboolean
take (FcFolder *folder, GError **error)
{
  folder->descriptor = open (folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->descriptor < 0 && errno == ENOTDIR)
    return fc_fail (error, FC_ERROR_STORE, "%s is a file, not a cast; name a new or empty folder",
        folder->path);
  if (folder->descriptor < 0)
    return fail_with_errno (folder->path, error);
  if (flock (folder->descriptor, LOCK_EX | LOCK_NB) != 0)
    return errno == EWOULDBLOCK
        ? fc_fail (error, FC_ERROR_BUSY, "The cast %s is in use: another process is writing it",
              folder->path)
        : fail_with_errno (folder->path, error);
  return check_contents (folder, error);
}

static void
folder_free (FcFolder *folder)
{
  if (folder->descriptor >= 0)
    close (folder->descriptor);
  g_rec_mutex_clear (&folder->update_lock);
  free (folder->path);
  g_free (folder);
}

FcFolder *
fc_folder_acquire (const char *path, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  gboolean is_new = !g_file_test (path, G_FILE_TEST_EXISTS);
  char *real_path = is_new && g_mkdir_with_parents (path, 0700) != 0 ? NULL : realpath (path, NULL);

  if (!real_path) {
    fail_with_errno (path, error);
    return NULL;
  }
  for (GSList *item = held_folders; item; item = item->next) {
    FcFolder *held = item->data;
    if (g_str_equal (held->path, real_path)) {
      free (real_path);
      held->users++;
      return held;
    }
  }

  FcFolder *folder = g_new0 (FcFolder, 1);
  folder->path = real_path;
  folder->was_made = is_new;
  folder->users = 1;
  g_rec_mutex_init (&folder->update_lock);
  if (take (folder, error))
    held_folders = g_slist_prepend (held_folders, folder);
  else
    g_clear_pointer (&folder, folder_free);
  return folder;
}

void
fc_folder_release (FcFolder *folder, FcFolderFunc on_last)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (--folder->users > 0)
    return;
  on_last (folder);
  held_folders = g_slist_remove (held_folders, folder);
  folder_free (folder);
}
