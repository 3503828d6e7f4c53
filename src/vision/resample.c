#include "vision/resample.h"

#include "vision/colour.h"
#include "vision/kernels.h"

#include <string.h>

/* Each row costs a trip to memory, which a further sample in the same row does not. */
#define SPREAD_ROWS 2

#define PREFETCH_ROWS 2
#define MAX_PREFETCH_BYTES 2048
#define CACHE_LINE_BYTES 64

/* How the output runs along one axis of the buffer. */
typedef struct {
  double start, step; /* in buffer pixels: where output pixel 0 begins, and its size */
  double low, high;   /* the view's edges */
  int first, count;   /* the output pixels inside them */
} Axis;

/* The source samples that make each output pixel on an axis; entry tap * count + pixel. */
typedef struct {
  int n_taps;
  gint32 *offsets, *weights;
} Taps;

/* One component on its way to the output. */
typedef struct {
  const FcComponent *source;
  Taps across, down;
  int first_sample, n_samples; /* the stretch of each row that is read */
  int spacing;                 /* elements from sample to sample in the blended line */
  gint32 *values;              /* the current output row */
} Channel;

static Axis
axis_new (double start, double length, int n_pixels, double low, double extent)
{
  Axis axis = { start, length / n_pixels, low, low + extent, 0, 0 };
  double first = ceil ((axis.low - start) / axis.step - 0.5);
  double end = ceil ((axis.high - start) / axis.step - 0.5);
  axis.first = (int) CLAMP (first, 0, n_pixels);
  axis.count = (int) CLAMP (end, 0, n_pixels) - axis.first;
  return axis;
}

/* Enlarging is bilinear, and shrinking averages by area. Past three to one, @n_spread taps are
 * spread evenly, which keeps the cost in step with the output, not the input. Chroma that is shrunk
 * takes the nearest sample: it is already smooth. */
static Taps
taps_new (const Axis *axis, int shift, int n_samples, gboolean is_chroma, int n_spread)
{
  double step = axis->step / (1 << shift), width = MAX (step, 1);
  int last = MIN ((int) ceil (axis->high / (1 << shift)), n_samples) - 1;
  int first = MIN ((int) axis->low >> shift, last), count = axis->count;
  gboolean spread = step > FC_MAX_TAPS - 1 || (is_chroma && step >= 1);
  int n_taps = !spread ? (int) ceil (width) + 1 : is_chroma ? 1 : n_spread;
  Taps taps = { 1, g_new0 (gint32, (gsize) 2 * n_taps * count), NULL };
  taps.weights = taps.offsets + (gsize) n_taps * count;

  for (int i = 0; i < count; i++) {
    double begin = axis->start / (1 << shift) + (axis->first + i + 0.5) * step - width / 2;
    /* The floors are casts, which need no library call; the bias keeps them off negatives. */
    int cell = (int) (begin + 1024.001) - 1024, given = 0;
    for (int tap = 0; tap < n_taps; tap++) {
      int offset = spread ? (int) (begin + (tap + 0.5) * width / n_taps) : cell + tap;
      double share = spread ? (tap + 1.0) / n_taps : (cell + tap + 1 - begin) / width;
      int total = (int) (MIN (share, 1) * FC_WEIGHT_ONE + 0.5);
      taps.offsets[tap * count + i] = CLAMP (offset, first, last);
      taps.weights[tap * count + i] = total - given;
      if (total > given)
        taps.n_taps = MAX (taps.n_taps, tap + 1);
      given = total;
    }
  }
  return taps;
}

static Channel
channel_new (const FcImage *image, int component, const Axis *x, const Axis *y)
{
  const FcComponent *source = &image->components[component];
  gboolean is_chroma = component > 0 && image->format.colours == FC_COLOURS_YUV;
  Channel channel = {
    .source = source,
    .across = taps_new (x, source->x_shift, G_MAXINT, is_chroma, FC_MAX_TAPS),
    .down = taps_new (y, source->y_shift, source->rows, is_chroma, SPREAD_ROWS),
    .spacing = image->format.packing == FC_PACKING_V210 ? 1
        : image->format.packing == FC_PACKING_WORDS     ? source->step_bytes / 2
                                                        : source->step_bytes,
    .values = g_new (gint32, x->count),
  };
  int n_entries = channel.across.n_taps * x->count;

  channel.first_sample = channel.across.offsets[0];
  channel.n_samples = channel.across.offsets[n_entries - 1] - channel.first_sample + 1;
  for (int i = 0; i < n_entries; i++)
    channel.across.offsets[i] =
        (channel.across.offsets[i] - channel.first_sample) * channel.spacing;
  return channel;
}

static int
channel_line_length (const Channel *channel)
{
  return (channel->n_samples - 1) * channel->spacing + 1;
}

/* v210 is the sequence U Y V Y ..., three 10-bit values to a little-endian 32-bit word. */
static void
blend_v210 (guint16 *out, const guint8 *const *rows, const gint32 *weights, const Channel *channel,
    int component)
{
  static const int start[] = { 1, 0, 2 }, spacing[] = { 2, 4, 4 };
  for (int i = 0; i < channel->n_samples; i++) {
    guint position = start[component] + (channel->first_sample + i) * spacing[component], sum = 0;
    for (int tap = 0; tap < channel->down.n_taps; tap++) {
      guint32 word;
      memcpy (&word, rows[tap] + (gsize) position / 3 * 4, sizeof word);
      sum += weights[tap] * ((GUINT32_FROM_LE (word) >> (position % 3 * 10)) & 1023);
    }
    out[i] = (guint16) (sum >> 2);
  }
}

static const guint8 *
channel_source (const Channel *channel, const Axis *y, int row, int tap)
{
  gssize offset = channel->down.offsets[tap * y->count + row];
  return channel->source->data + offset * channel->source->stride_bytes +
      (gssize) channel->first_sample * channel->source->step_bytes;
}

/* A held frame has left the caches, and its rows are too short for the processor to foresee. */
static void
channel_prefetch (const Channel *channel, const Axis *y, int row)
{
  int n_bytes = MIN (channel->n_samples * channel->source->step_bytes, MAX_PREFETCH_BYTES);
  for (int tap = 0; row < y->count && tap < channel->down.n_taps; tap++)
    for (int at = 0; at < n_bytes; at += CACHE_LINE_BYTES)
      __builtin_prefetch (channel_source (channel, y, row, tap) + at);
}

static void
channel_fill_row (Channel *channel, const FcImage *image, int component, const Axis *x,
    const Axis *y, int row, guint16 *line)
{
  const FcKernels *kernels = fc_kernels ();
  const guint8 *rows[FC_MAX_TAPS];
  gint32 weights[FC_MAX_TAPS];
  int n_taps = channel->down.n_taps, length = channel_line_length (channel);

  for (int tap = 0; tap < n_taps; tap++) {
    rows[tap] = channel_source (channel, y, row, tap);
    weights[tap] = channel->down.weights[tap * y->count + row];
  }
  channel_prefetch (channel, y, row + PREFETCH_ROWS);
  if (image->format.packing == FC_PACKING_BYTES)
    kernels->blend_bytes (line, rows, weights, n_taps, length);
  else if (image->format.packing == FC_PACKING_WORDS)
    kernels->blend_words (line, rows, weights, n_taps, length, image->format.bits);
  else
    blend_v210 (line, rows, weights, channel, component);
  kernels->gather (channel->values, line, channel->across.offsets, channel->across.weights,
      channel->across.n_taps, x->count);
}

/* Where a pixel, counted along the buffer's axes, lands in the upright output. */
typedef struct {
  gssize origin, x_step, y_step; /* bytes */
} Placement;

static Placement
placement_new (FcOrientation orientation, int width, int height)
{
  gssize across = 3, down = (gssize) width * 3, origin = 0;
  if (orientation & FC_ORIENTATION_MIRROR_X) {
    origin += (width - 1) * across;
    across = -across;
  }
  if (orientation & FC_ORIENTATION_MIRROR_Y) {
    origin += (height - 1) * down;
    down = -down;
  }
  if (orientation & FC_ORIENTATION_TRANSPOSE)
    return (Placement){ origin, down, across };
  return (Placement){ origin, across, down };
}

static void
resample_rows (const FcImage *image, const Axis *x, const Axis *y, guint8 *pixels, Placement place)
{
  int n_channels = image->format.colours == FC_COLOURS_GRAY ? 1 : 3, longest = 0;
  FcColourMatrix matrix = fc_colour_matrix (&image->format);
  const guint8 *tones = fc_tone_curve (image->format.transfer);
  Channel channels[3];

  for (int c = 0; c < n_channels; c++) {
    channels[c] = channel_new (image, c, x, y);
    longest = MAX (longest, channel_line_length (&channels[c]));
  }
  g_autofree guint16 *line = g_new0 (guint16, longest + FC_LINE_SLACK);
  g_autofree guint8 *turned = place.x_step == 3 ? NULL : g_new (guint8, (gsize) x->count * 3);

  for (int row = 0; row < y->count; row++) {
    guint8 *target =
        pixels + place.origin + (y->first + row) * place.y_step + x->first * place.x_step;
    guint8 *bgr = turned ? turned : target;
    for (int c = 0; c < n_channels; c++)
      channel_fill_row (&channels[c], image, c, x, y, row, line);
    fc_kernels ()->to_bgr (bgr, channels[0].values, channels[1 % n_channels].values,
        channels[2 % n_channels].values, &matrix, x->count);
    for (int i = 0; tones && i < x->count * 3; i++)
      bgr[i] = tones[bgr[i]];
    for (gssize i = 0; turned && i < x->count; i++)
      memcpy (target + i * place.x_step, turned + i * 3, 3);
  }
  for (int c = 0; c < n_channels; c++) {
    g_free (channels[c].across.offsets);
    g_free (channels[c].down.offsets);
    g_free (channels[c].values);
  }
}

void
fc_resample_into (const FcImage *image, FcBox region, guint8 *pixels, int width, int height)
{
  gboolean transposed = (image->orientation & FC_ORIENTATION_TRANSPOSE) != 0;
  FcBox source = fc_image_to_buffer (image, region), area = image->area;
  Axis x = axis_new (source.x, source.width, transposed ? height : width, area.x, area.width);
  Axis y = axis_new (source.y, source.height, transposed ? width : height, area.y, area.height);

  if (x.count * y.count < width * height)
    memset (pixels, 0, (gsize) width * height * 3);
  if (x.count > 0 && y.count > 0)
    resample_rows (image, &x, &y, pixels, placement_new (image->orientation, width, height));
}

FcPicture *
fc_resample (const FcImage *image, FcBox region, int width, int height)
{
  FcPicture *picture = fc_picture_new (width, height);
  fc_resample_into (image, region, picture->pixels, width, height);
  return picture;
}
