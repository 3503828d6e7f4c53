/* A sparse, undirected, weighted graph. Never changed once built. */
#pragma once

#include <glib.h>

typedef struct {
  guint a, b;
  float weight;
} FcEdge;

typedef struct {
  guint n_nodes;
  gsize *first;      /* node i's edges are from first[i] up to first[i + 1] */
  guint *neighbours; /* rising within a node */
  float *weights;
} FcGraph;

#define fc_graph_for_edges(graph, node, edge) \
  for (gsize edge = (graph)->first[node]; (edge) < (graph)->first[(node) + 1]; (edge)++)

/* @edges: FcEdge. Each counts both ways, and repeats add up: W = E + E'. Loops and weights that
 * are not positive are left out. */
FcGraph *fc_graph_new (guint n_nodes, const GArray *edges);
void fc_graph_free (FcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FcGraph, fc_graph_free)

static inline void
fc_edges_add (GArray *edges, guint a, guint b, float weight)
{
  FcEdge edge = { a, b, weight };
  g_array_append_val (edges, edge);
}

/* The graph among the rising @nodes, renumbered from 0. */
FcGraph *fc_graph_select (const FcGraph *graph, const guint *nodes, guint count);

/* 0 if there is no such edge. */
float fc_graph_weight (const FcGraph *graph, guint a, guint b);

float fc_graph_degree (const FcGraph *graph, guint node);

/* Each node's connected component, numbered from 0. The caller frees it. */
guint *fc_graph_components (const FcGraph *graph, guint *n_components);
