/* One person's faces in a row, inside one shot: what the elements hand on. A long track comes
 * in pieces, each an FcTrack. Reference-counted, and never changed once it has been handed on. */
#pragma once

#include "base/box.h"
#include "base/clock.h"

/* Pieces are at most about this long. */
#define FC_PIECE_DURATION (10 * FC_SECOND)

/* A mono track uses the left view's slots. */
typedef enum {
  FC_VIEW_LEFT,
  FC_VIEW_RIGHT,
  FC_N_VIEWS,
} FcView;

typedef struct {
  gint64 frame;            /* decoded frames before it */
  FcTime time;             /* stream time */
  FcBox boxes[FC_N_VIEWS]; /* buffer pixels; no width where that view lacks the face */
  float disparity_px;      /* left x minus right x; has meaning only with both boxes */
} FcFace;

static inline gboolean
fc_face_in_view (const FcFace *face, FcView view)
{
  return face->boxes[view].width > 0;
}

static inline gboolean
fc_face_is_paired (const FcFace *face)
{
  return fc_face_in_view (face, FC_VIEW_LEFT) && fc_face_in_view (face, FC_VIEW_RIGHT);
}

/* The box that stands for the face: the left view's where it has one. */
static inline FcBox
fc_face_box (const FcFace *face)
{
  return face->boxes[fc_face_in_view (face, FC_VIEW_LEFT) ? FC_VIEW_LEFT : FC_VIEW_RIGHT];
}

typedef struct {
  gint64 frame;
  FcView view;
  float quality;    /* 0 to 1 */
  GBytes *aligned;  /* JPEG; see vision/align.h */
  GBytes *portrait; /* JPEG, or NULL: only a track's best sample is sure to have one */
} FcSample;

typedef enum {
  FC_LINK_MUST,
  FC_LINK_CANNOT,
} FcLinkKind;

typedef struct {
  guint64 serial; /* of a piece that was handed on earlier */
  FcLinkKind kind;
  float seconds; /* on screen together */
} FcTrackLink;

typedef struct {
  guint64 id;       /* from 1; the same for all pieces, and in the frames' boxes */
  guint64 serial;   /* from 1; this piece's own, in the order of handing on */
  guint64 previous; /* the serial of the piece before it, or 0 */
  gboolean goes_on; /* another piece follows */
  gboolean is_stereo;
  int width, height; /* of the (left) buffers that the boxes refer to */
  FcTime end;        /* when its last frame stops showing */
  GArray *faces;     /* FcFace, by frame; never empty */
  GArray *samples;   /* FcSample, by frame; never empty */
  GArray *links;     /* FcTrackLink */
} FcTrack;

FcTrack *fc_track_new (guint64 id);
FcTrack *fc_track_ref (FcTrack *track);
void fc_track_unref (FcTrack *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcTrack, fc_track_unref)

/* A track that may be changed. Its arrays are its own; the pictures are shared. */
FcTrack *fc_track_copy (const FcTrack *track);

/* A copy with its boxes in the pixels of a picture scaled to @width by @height. */
FcTrack *fc_track_scale (const FcTrack *track, int width, int height);

/* Appends a copy of @sample, with references of its own. */
void fc_track_add_sample (FcTrack *track, const FcSample *sample);

/* An array that owns a reference to each of its tracks. */
GPtrArray *fc_track_array_new (void);

static inline FcFace *
fc_track_face (const FcTrack *track, guint index)
{
  return &g_array_index (track->faces, FcFace, index);
}

static inline FcFace *
fc_track_last_face (const FcTrack *track)
{
  return fc_track_face (track, track->faces->len - 1);
}

static inline FcSample *
fc_track_sample (const FcTrack *track, guint index)
{
  return &g_array_index (track->samples, FcSample, index);
}

/* The portrait of the best sample that has one, or NULL. */
GBytes *fc_track_portrait (const FcTrack *track);
