#include "paint/overlay.h"

#include "base/error.h"
#include "base/order.h"
#include "cast/enums.h"
#include "paint/covers.h"
#include "paint/labels.h"
#include "paint/playback.h"
#include "vision/resample.h"

#define COVER_COLOUR 0x303030
/* Along a cover's side, which leaves about four across the face. */
#define MOSAIC_CELLS 6

const FcOverlayParams fc_overlay_defaults = { .margin = 0.25F, .hold_seconds = 0.5 };

/* clang-format off */
FC_DEFINE_ENUM (fc_hide_get_type, "GstFaceHide",
    { FC_HIDE_NONE, "Nobody", "none" },
    { FC_HIDE_ALL, "Every face", "all" },
    { FC_HIDE_CHOSEN, "The people named, and every face not known to be someone else", "chosen" },
    { FC_HIDE_OTHERS, "Every face but those of the people named", "others" })

FC_DEFINE_ENUM (fc_draw_get_type, "GstFaceDraw",
    { FC_DRAW_AUTO, "Labels, or nothing when hiding", "auto" },
    { FC_DRAW_NONE, "Nothing", "none" },
    { FC_DRAW_BOXES, "Boxes", "boxes" },
    { FC_DRAW_LABELS, "Boxes with the cast's names, or with track numbers", "labels" })

FC_DEFINE_ENUM (fc_cover_get_type, "GstFaceCover",
    { FC_COVER_SOLID, "Dark grey: nothing of the face is left", "solid" },
    { FC_COVER_MOSAIC, "Coarse squares, which keep skin and hair colour", "mosaic" })
/* clang-format on */

struct FcOverlay {
  FcOverlayParams params; /* of its strings, only the source is kept */
  FcStore *store;         /* these three are NULL without a cast */
  FcCast *cast;
  FcPlayback *playback;
  FcCensor *censor; /* these two are NULL unless hiding */
  FcCovers *covers;
  FcLabels *labels;
  GQueue shown;        /* for each frame that waits, its FcMarks to draw */
  GArray *decals;      /* of the frame last popped */
  GPtrArray *pictures; /* of its covers */
};

static FcTime
hold_of (const FcOverlayParams *params)
{
  return (FcTime) (params->hold_seconds * FC_SECOND);
}

static gboolean
check_params (const FcOverlayParams *params, GError **error)
{
  gboolean chooses = params->hide == FC_HIDE_CHOSEN || params->hide == FC_HIDE_OTHERS;

  if (chooses && !(params->cast && params->people && *params->people))
    return fc_fail (error, FC_ERROR_INPUT, "hide=%s needs a cast, and people from it",
        fc_enum_nick (fc_hide_get_type (), params->hide));
  return chooses || !params->people ||
      fc_fail (error, FC_ERROR_INPUT, "People are named, so set hide to chosen or others");
}

FcOverlay *
fc_overlay_new (const FcOverlayParams *params, GError **error)
{
  g_autoptr (FcOverlay) overlay = g_new (FcOverlay, 1);
  gboolean hides = params->hide != FC_HIDE_NONE;

  *overlay = (FcOverlay){ *params, .labels = fc_labels_new (), .decals = fc_array_new (FcDecal),
    .pictures = g_ptr_array_new_with_free_func (g_free) };
  overlay->params.source = g_strdup (params->source);
  if (params->draw == FC_DRAW_AUTO)
    overlay->params.draw = hides ? FC_DRAW_NONE : FC_DRAW_LABELS;
  if (!check_params (params, error))
    return NULL;
  if (params->cast &&
      (!(overlay->store = fc_store_open (params->cast, FC_STORE_READ, error)) ||
          !(overlay->cast = fc_cast_load (overlay->store, error))))
    return NULL;
  if (hides &&
      !(overlay->censor =
              fc_censor_new (params->hide, params->people, overlay->store, overlay->cast, error)))
    return NULL;
  fc_overlay_flush (overlay);
  return g_steal_pointer (&overlay);
}

void
fc_overlay_flush (FcOverlay *overlay)
{
  g_queue_clear_full (&overlay->shown, (GDestroyNotify) g_array_unref);
  g_clear_pointer (&overlay->covers, fc_covers_free);
  if (overlay->censor)
    overlay->covers = fc_covers_new (overlay->params.margin, hold_of (&overlay->params));
}

void
fc_overlay_free (FcOverlay *overlay)
{
  g_clear_pointer (&overlay->censor, fc_censor_free);
  fc_overlay_flush (overlay);
  g_clear_pointer (&overlay->playback, fc_playback_free);
  g_clear_pointer (&overlay->cast, fc_cast_free);
  g_clear_pointer (&overlay->store, fc_store_close);
  fc_labels_free (overlay->labels);
  g_array_unref (overlay->decals);
  g_ptr_array_unref (overlay->pictures);
  g_free (overlay->params.source);
  g_free (overlay);
}

guint
fc_overlay_delay_frames (const FcOverlayParams *params, FcTime frame_duration)
{
  return params->hide == FC_HIDE_NONE ? 0
                                      : fc_covers_delay_frames (hold_of (params), frame_duration);
}

gboolean
fc_overlay_begin (FcOverlay *overlay, const char *path, GError **error)
{
  if (!overlay->cast)
    return TRUE;
  const FcSource *source =
      fc_playback_find_source (overlay->store, overlay->cast, overlay->params.source, path, error);
  if (!source)
    return FALSE;
  g_clear_pointer (&overlay->playback, fc_playback_free);
  overlay->playback = fc_playback_new (overlay->store, overlay->cast, source);
  return TRUE;
}

static GArray *
detected_marks (const FcRecord *record)
{
  GArray *marks = fc_array_new (FcMark);
  for (guint i = 0; record && i < record->sightings->len; i++) {
    const FcSighting *sighting = fc_record_sighting (record, i);
    FcPoint size = { (float) record->width, (float) record->height };
    fc_marks_add (marks, (FcMark){ .track = sighting->track }, &sighting->face, size,
        fc_box_area (record->view) < 0.75F * size.x * size.y);
  }
  return marks;
}

gboolean
fc_overlay_push (FcOverlay *overlay, FcTime time, const FcRecord *record, GError **error)
{
  g_autoptr (GArray) stored = fc_array_new (FcMark);
  g_autoptr (GArray) detected = detected_marks (record);

  if (overlay->cast && !fc_playback_read (overlay->playback, time, stored, error))
    return FALSE;
  if (overlay->censor) {
    g_autoptr (GArray) hidden = fc_array_new (FcMark);
    if (!fc_censor_judge (overlay->censor, stored, detected, hidden, error))
      return FALSE;
    fc_covers_push (overlay->covers, record, g_steal_pointer (&hidden));
  }
  g_queue_push_tail (
      &overlay->shown, g_array_ref (overlay->cast || overlay->censor ? stored : detected));
  return TRUE;
}

gboolean
fc_overlay_is_ready (const FcOverlay *overlay)
{
  return overlay->covers ? fc_covers_is_ready (overlay->covers) : overlay->shown.length > 0;
}

static FcPicture *
mosaic_of (FcImage image, FcBox box)
{
  image.orientation = FC_ORIENTATION_UPRIGHT;
  return fc_resample (&image, fc_image_to_upright (&image, box), MOSAIC_CELLS, MOSAIC_CELLS);
}

static void
add_covers (FcOverlay *overlay, const FcImage *image)
{
  g_autoptr (GArray) boxes = fc_covers_pop (overlay->covers);

  for (guint i = 0; i < boxes->len; i++) {
    FcBox box = fc_box_intersect (image->area,
        fc_box_scale (*fc_array_at (boxes, FcBox, i), (float) image->width, (float) image->height));
    gboolean is_mosaic =
        overlay->params.cover == FC_COVER_MOSAIC && MIN (box.width, box.height) >= 2 * MOSAIC_CELLS;
    FcPicture *picture = is_mosaic ? mosaic_of (*image, box) : fc_picture_of_colour (COVER_COLOUR);
    FcDecal decal = fc_decal_over (box, picture);
    g_ptr_array_add (overlay->pictures, picture);
    g_array_append_val (overlay->decals, decal);
  }
}

const GArray *
fc_overlay_pop (FcOverlay *overlay, const FcImage *image)
{
  g_autoptr (GArray) shown = g_queue_pop_head (&overlay->shown);
  FcDraw draw = overlay->params.draw;

  g_array_set_size (overlay->decals, 0);
  g_ptr_array_set_size (overlay->pictures, 0);
  if (overlay->covers)
    add_covers (overlay, image);
  if (draw != FC_DRAW_NONE)
    fc_labels_draw (overlay->labels, image, shown, draw == FC_DRAW_LABELS, overlay->decals);
  return overlay->decals;
}
