/* The files, folders and URIs that the user names. */
#pragma once

#include <glib.h>

typedef struct {
  char *uri;
  char *path;  /* NULL unless it is a local file */
  char *label; /* for messages: as typed, but without a password */
} FcInput;

FcInput *fc_input_new (const char *argument);
void fc_input_free (FcInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcInput, fc_input_free)

/* An FcInput for each of @arguments, and for a folder, for each video and photo below it in the
 * order of their names. Hidden files and casts are passed over, and no file is listed twice. */
GPtrArray *fc_inputs_expand (char **arguments, GError **error);

/* Fails, with the cause, for a local file that is missing, unreadable or empty. */
gboolean fc_input_check (const FcInput *input, GError **error);

/* Its name without folders and extension. The caller frees it. */
char *fc_input_stem (const FcInput *input);

/* A photo's EXIF orientation as GStreamer's tag has it, or NULL. Static. */
const char *fc_input_orientation (const FcInput *input);

/* Whether both name one file or folder, through links of either kind. @other may be NULL. */
gboolean fc_is_same_file (const char *path, const char *other);
