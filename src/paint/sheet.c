#include "paint/sheet.h"

#include "base/bounds.h"
#include "base/error.h"
#include "base/text.h"
#include "paint/labels.h"
#include "paint/lettering.h"
#include "store/tracks.h"
#include "vision/resample.h"

#define PAPER 0x1c1e22
#define CAPTION_INK 0xb8bcc4
#define TILE_PX 144
#define GAP_PX 8
#define TITLE_PX 15
#define CAPTION_PX 12
#define TITLE_LINE_PX 24
#define CARD_HEIGHT_PX (TITLE_LINE_PX + TILE_PX + 2 * CAPTION_PX + GAP_PX)
#define MAX_PORTRAITS 8
/* The sheet is this many tiles wide, unless that would make it higher than this many cards. */
#define MIN_COLUMNS 8
#define MAX_ROWS 40
/* A card is at least this many tiles wide, for its title. */
#define MIN_CARD_COLUMNS 2

typedef struct {
  FcStore *store;
  const FcCast *cast;
  FcLettering *lettering;
  FcImage canvas;
} Sheet;

static void
write_text (Sheet *sheet, int x, int y, const char *text, FcTextStyle style)
{
  g_autoptr (FcPicture) picture = fc_lettering_set (sheet->lettering, text, style);
  fc_canvas_paint (&sheet->canvas, &(FcDecal){ x, y, picture->width, picture->height, picture });
}

static gboolean
draw_tile (Sheet *sheet, int x, int y, const FcEntry *entry, GError **error)
{
  g_autoptr (GBytes) jpeg = fc_store_read_portrait (sheet->store, entry->row);
  g_autoptr (FcPicture) portrait = jpeg ? fc_picture_from_jpeg (jpeg, 1, error) : NULL;
  const FcCatalogue *catalogue = sheet->cast->catalogue;

  if (!portrait)
    return !jpeg && fc_db_check (sheet->store->db, error);
  FcImage image = fc_image_of_bgr (portrait->pixels, portrait->width, portrait->height);
  float side = (float) MIN (portrait->width, portrait->height);
  g_autoptr (FcPicture) tile = fc_resample (
      &image, fc_box_around (fc_box_centre (image.area), side, side), TILE_PX, TILE_PX);
  fc_canvas_paint (&sheet->canvas, &(FcDecal){ x, y, TILE_PX, TILE_PX, tile });

  g_autofree char *time = fc_text_of_time (entry->start, FALSE);
  g_autofree char *caption = g_strdup_printf ("%s  %s", time,
      catalogue->sources->len > 1 ? fc_catalogue_source (catalogue, entry->source)->name : "");
  write_text (
      sheet, x, y + TILE_PX + 2, caption, (FcTextStyle){ CAPTION_PX, TILE_PX, CAPTION_INK, PAPER });
  return TRUE;
}

static int
count_portraits (const FcPerson *person)
{
  return (int) MIN (person->tracks->len, MAX_PORTRAITS);
}

static int
card_columns (const FcPerson *person)
{
  return MAX (count_portraits (person), MIN_CARD_COLUMNS);
}

/* The clearest track of the @part-th of @n_parts of the person's. */
static const FcEntry *
pick_track (const FcCast *cast, const FcPerson *person, guint part, guint n_parts)
{
  guint first = part * person->tracks->len / n_parts;
  const FcEntry *best = fc_person_track (cast, person, first);

  for (guint i = first + 1; i < (part + 1) * person->tracks->len / n_parts; i++)
    if (fc_person_track (cast, person, i)->quality > best->quality)
      best = fc_person_track (cast, person, i);
  return best;
}

static gboolean
draw_card (Sheet *sheet, int x, int y, const FcPerson *person, GError **error)
{
  int width = card_columns (person) * (TILE_PX + GAP_PX) - GAP_PX;
  guint32 colour = fc_label_colour (person->id);
  g_autoptr (FcPicture) bar = fc_picture_of_colour (colour);
  g_autofree char *label = fc_person_label (person);
  g_autofree char *time = fc_text_of_time (person->screen_time, FALSE);
  g_autofree char *title = g_strdup_printf ("%s \u00b7 %s", label, time);

  fc_canvas_paint (&sheet->canvas, &(FcDecal){ x, y, width, TITLE_LINE_PX, bar });
  write_text (sheet, x, y + 3, title, (FcTextStyle){ TITLE_PX, width, 0, colour });
  for (int i = 0; i < count_portraits (person); i++)
    if (!draw_tile (sheet, x + i * (TILE_PX + GAP_PX), y + TITLE_LINE_PX,
            pick_track (sheet->cast, person, i, count_portraits (person)), error))
      return FALSE;
  return TRUE;
}

/* Sets each card's first tile, counted in reading order, and returns the number of rows. */
static int
lay_out (const GPtrArray *people, int columns, int *places)
{
  int next = 0;

  for (guint i = 0; i < people->len; i++) {
    if (next % columns + card_columns (people->pdata[i]) > columns)
      next += columns - next % columns;
    places[i] = next;
    next += card_columns (people->pdata[i]);
  }
  return (next + columns - 1) / columns;
}

FcPicture *
fc_sheet_draw (FcStore *store, const FcCast *cast, const GPtrArray *people, GError **error)
{
  g_autofree int *places = g_new (int, people->len + 1);
  int columns = MIN_COLUMNS, rows;

  if (people->len == 0) {
    g_set_error (error, FC_ERROR, FC_ERROR_INPUT, "The cast has no people to put on a sheet");
    return NULL;
  }
  while ((rows = lay_out (people, columns, places)) > MAX_ROWS)
    columns += MIN_COLUMNS;
  if (columns * (TILE_PX + GAP_PX) > FC_MAX_FRAME_SIDE_PX) {
    g_set_error (error, FC_ERROR, FC_ERROR_LIMIT, "%u people do not fit on a sheet; choose some",
        people->len);
    return NULL;
  }

  g_autoptr (FcPicture) picture =
      fc_picture_new (columns * (TILE_PX + GAP_PX) + GAP_PX, rows * CARD_HEIGHT_PX + GAP_PX);
  g_autoptr (FcPicture) paper = fc_picture_of_colour (PAPER);
  g_autoptr (FcLettering) lettering = fc_lettering_new ();
  Sheet sheet = { store, cast, lettering,
    fc_image_of_bgr (picture->pixels, picture->width, picture->height) };
  fc_canvas_paint (&sheet.canvas, &(FcDecal){ 0, 0, picture->width, picture->height, paper });
  for (guint i = 0; i < people->len; i++)
    if (!draw_card (&sheet, GAP_PX + places[i] % columns * (TILE_PX + GAP_PX),
            GAP_PX + places[i] / columns * CARD_HEIGHT_PX, people->pdata[i], error))
      return NULL;
  return g_steal_pointer (&picture);
}
