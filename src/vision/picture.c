#include "vision/picture.h"

#include "base/error.h"

#include <turbojpeg.h>

/* Ours are far smaller; a larger one is damage, and must not size an allocation. */
#define MAX_JPEG_SIDE_PX 1024

FcPicture *
fc_picture_new (int width, int height)
{
  FcPicture *picture = g_malloc (sizeof *picture + (gsize) width * height * 3);
  picture->width = width;
  picture->height = height;
  return picture;
}

GBytes *
fc_picture_to_jpeg (const FcPicture *picture, int quality)
{
  unsigned long size = tjBufSize (picture->width, picture->height, TJSAMP_420);
  guint8 *data = g_malloc (size);
  tjhandle codec = tjInitCompress ();

  if (tjCompress2 (codec, picture->pixels, picture->width, 0, picture->height, TJPF_BGR, &data,
          &size, TJSAMP_420, quality, TJFLAG_NOREALLOC) != 0)
    g_error ("JPEG encoding failed: %s", tjGetErrorStr2 (codec)); /* only for want of memory */
  tjDestroy (codec);
  return g_bytes_new_take (g_realloc (data, size), size);
}

FcPicture *
fc_picture_from_jpeg (GBytes *jpeg, int shrink, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (jpeg, &size);
  int width = 0, height = 0, subsampling, colours;
  tjhandle codec = tjInitDecompress ();
  FcPicture *picture = NULL;

  if (tjDecompressHeader3 (codec, data, size, &width, &height, &subsampling, &colours) == 0 &&
      MIN (width, height) > 0 && MAX (width, height) <= MAX_JPEG_SIDE_PX) {
    picture = fc_picture_new ((width + shrink - 1) / shrink, (height + shrink - 1) / shrink);
    if (tjDecompress2 (codec, data, size, picture->pixels, picture->width, 0, picture->height,
            TJPF_BGR, 0) != 0)
      g_clear_pointer (&picture, g_free);
  }
  if (!picture)
    g_set_error (error, FC_ERROR, FC_ERROR_STORE, "A stored face picture is damaged: %s",
        tjGetErrorStr2 (codec));
  tjDestroy (codec);
  return picture;
}
