/* What there is to cluster, and how. */
#pragma once

#include "cluster/graph.h"
#include "cluster/matrix.h"
#include "cluster/mutual-information.h"

/* The person of a track that has none. */
#define FC_NOBODY G_MAXUINT

typedef enum {
  FC_METHOD_AUTO,
  FC_METHOD_CSVFC,
  FC_METHOD_DOUBLE_SPECTRAL,
  FC_METHOD_NCUT,
  FC_METHOD_SPECTRAL,
} FcMethod;

typedef enum {
  FC_FEATURES_EMBEDDING, /* a vector for each track */
  FC_FEATURES_GRAY,      /* a vector for each sample */
  FC_FEATURES_HSV_MI,    /* symbols for each sample */
} FcFeatures;

typedef struct {
  FcMethod method;
  guint people;    /* 0 finds the number */
  float gap_limit; /* 0 to 1: the double spectral paper's a; 0 cuts at zero */
} FcClusterParams;

/* A track below this quality is turned, dark or small, and its vector is in doubt. */
#define FC_POOR_QUALITY 0.6F

typedef struct {
  guint first_row, n_rows; /* at least one */
  float quality;           /* of its samples, 0 to 1 */
  float seconds;           /* on screen */
  guint source;            /* any number; must-linked tracks have the same */
} FcProblemTrack;

typedef struct {
  FcFeatures features;
  const FcMatrix *vectors; /* rows of length 1; NULL for FC_FEATURES_HSV_MI */
  FcSymbolRows symbols;
  float threshold;         /* embeddings: the cosine that one pair of strangers in 1,000 reaches */
  const GArray *tracks;    /* FcProblemTrack */
  const GArray *must;      /* FcEdge between tracks. Law: these end up with one person */
  const GArray *cannot;    /* FcEdge, weighted by seconds on screen together. Evidence, not law:
                            * mirrors, portraits on a wall and split screens break them */
  gboolean samples_linked; /* a track's samples are must-linked, where each is a node */
  const float *blur; /* embeddings: the unit vector that unrecognisable faces lie near, or NULL */
} FcProblem;
