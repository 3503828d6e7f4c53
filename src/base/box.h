/* Axis-aligned rectangles, in pixels of whichever picture the owner names. */
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
  float x, y;
} FcPoint;

typedef struct {
  float x, y, width, height;
} FcBox;

static inline FcPoint
fc_box_centre (FcBox box)
{
  return (FcPoint){ box.x + box.width / 2, box.y + box.height / 2 };
}

static inline FcBox
fc_box_around (FcPoint centre, float width, float height)
{
  return (FcBox){ centre.x - width / 2, centre.y - height / 2, width, height };
}

/* The longer side: unlike the width, it hardly changes as a head turns. */
static inline float
fc_box_size (FcBox box)
{
  return MAX (box.width, box.height);
}

static inline float
fc_box_area (FcBox box)
{
  return box.width * box.height;
}

static inline FcBox
fc_box_scale (FcBox box, float x_factor, float y_factor)
{
  return (FcBox){ box.x * x_factor, box.y * y_factor, box.width * x_factor, box.height * y_factor };
}

/* Has no area if the two are apart. */
static inline FcBox
fc_box_intersect (FcBox a, FcBox b)
{
  float x = MAX (a.x, b.x), y = MAX (a.y, b.y);
  float right = MIN (a.x + a.width, b.x + b.width), bottom = MIN (a.y + a.height, b.y + b.height);
  return (FcBox){ x, y, MAX (right - x, 0), MAX (bottom - y, 0) };
}

/* Intersection over union. */
static inline float
fc_box_overlap (FcBox a, FcBox b)
{
  float shared = fc_box_area (fc_box_intersect (a, b));
  return shared > 0 ? shared / (fc_box_area (a) + fc_box_area (b) - shared) : 0;
}

/* @a at @t = 0, @b at @t = 1, and on in the same line beyond them. */
static inline FcBox
fc_box_blend (FcBox a, FcBox b, float t)
{
  return (FcBox){ a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.width + t * (b.width - a.width),
    a.height + t * (b.height - a.height) };
}

static inline float
fc_point_distance (FcPoint a, FcPoint b)
{
  return hypotf (a.x - b.x, a.y - b.y);
}
