// An undirected graph as lists of neighbours, from a file's edges or from generated ones.
#pragma once

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { most_nodes = 2000000000, edges_per_node = 8 };

struct Edge {
  int from, to;
};

struct Edges {
  int nodes;
  size_t count;
  struct Edge* list;  // or none, for generated edges, which are cheaper to make again than to keep
};

struct Graph {
  int nodes;
  size_t* start;  // of each node's neighbours, and then the end of the last's
  int* neighbour;
};

_Noreturn static inline void refuse(const char* subject, const char* reason) {
  fprintf(stderr, "%s: %s\n", subject, reason);
  exit(2);
}

static inline void* allocated(void* data) {
  if (data != NULL) return data;
  fputs("out of memory\n", stderr);
  exit(1);
}

static inline struct Edges generated_edges(int nodes) {
  return (struct Edges){.nodes = nodes, .count = (size_t)nodes * edges_per_node};
}

static inline struct Edge edge_at(const struct Edges* edges, size_t i) {
  if (edges->list != NULL) return edges->list[i];
  uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  // The cube of a uniform fraction makes hubs of the first nodes.
  const uint64_t fraction = bits >> 32, cube = (fraction * fraction >> 32) * fraction >> 32;
  return (struct Edge){(int)(i / edges_per_node), (int)(cube * edges->nodes >> 32)};
}

static inline int read_node(char** text, const char* path) {
  const char* first = *text;
  const long node = strtol(first, text, 10);
  if (*text == first || node < 0 || node >= most_nodes)
    refuse(path, "expected two node numbers a line, from 0 and below 2 * 10^9");
  return (int)node;
}

static inline char* after_blanks(char* text) { return text + strspn(text, " \t\r\n"); }

static inline struct Edges read_edges(const char* path) {
  FILE* file = fopen(path, "r");
  if (file == NULL) refuse(path, strerror(errno));
  struct Edges edges = {0};
  char* line = NULL;
  for (size_t length = 0, room = 0; getline(&line, &length, file) >= 0;) {
    line[strcspn(line, "#")] = 0;
    char* text = after_blanks(line);
    if (*text == 0) continue;
    const int from = read_node(&text, path), to = read_node(&text, path);
    if (*after_blanks(text) != 0) refuse(path, "a line has more than two node numbers");
    if (edges.count == room) {
      room = 2 * room + 1024;
      edges.list = allocated(realloc(edges.list, room * sizeof *edges.list));
    }
    edges.list[edges.count++] = (struct Edge){from, to};
    if (from >= edges.nodes) edges.nodes = from + 1;
    if (to >= edges.nodes) edges.nodes = to + 1;
  }
  if (ferror(file)) refuse(path, strerror(errno));
  if (edges.count == 0) refuse(path, "has no edges");
  free(line);
  fclose(file);
  return edges;
}

static inline struct Graph make_graph(const struct Edges* edges) {
  const struct Graph graph = {.nodes = edges->nodes,
                              .start = allocated(calloc(edges->nodes + 1, sizeof(size_t))),
                              .neighbour = allocated(malloc(2 * edges->count * sizeof(int)))};
  for (size_t i = 0; i < edges->count; ++i) {
    const struct Edge edge = edge_at(edges, i);
    ++graph.start[edge.from], ++graph.start[edge.to];
  }
  for (int node = 0; node < graph.nodes; ++node) graph.start[node + 1] += graph.start[node];
  for (size_t i = 0; i < edges->count; ++i) {
    const struct Edge edge = edge_at(edges, i);
    graph.neighbour[--graph.start[edge.from]] = edge.to;
    graph.neighbour[--graph.start[edge.to]] = edge.from;
  }
  return graph;
}
