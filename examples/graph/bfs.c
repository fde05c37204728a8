// bfs FILE, or bfs --nodes N: breadth-first searches, level by level, of an edge list or a generated graph.
// bfs --print N: that generated graph as an edge list.

#include "graph.h"

enum { sources = 4, batch = 256 };

struct Search {
  char* seen;
  int* queue;  // the levels, one after another
  int reached;
};

// Of the threads that find a node, one gets it. The plain look first saves most of the exchanges.
static int claim(struct Search* search, int node) {
  char seen = 0;
#pragma omp atomic read
  seen = search->seen[node];
  if (seen) return 0;
#pragma omp atomic capture
  {
    seen = search->seen[node];
    search->seen[node] = 1;
  }
  return !seen;
}

static void enqueue(struct Search* search, const int* nodes, int count) {
  int end = 0;
#pragma omp atomic capture
  end = search->reached += count;
  memcpy(search->queue + end - count, nodes, count * sizeof *nodes);
}

// Each thread queues its finds in batches, so that they seldom contend for the queue's end.
static void expand(const struct Graph* graph, struct Search* search, int first, int end) {
#pragma omp parallel
  {
    int found[batch], count = 0;
#pragma omp for schedule(dynamic, 64) nowait
    for (int i = first; i < end; ++i) {
      const int node = search->queue[i];
      for (size_t k = graph->start[node]; k < graph->start[node + 1]; ++k) {
        if (claim(search, graph->neighbour[k])) found[count++] = graph->neighbour[k];
        if (count == batch) enqueue(search, found, count), count = 0;
      }
    }
    enqueue(search, found, count);
  }
}

// The order within a level depends on the threads, but its size does not.
static void search_from(const struct Graph* graph, int source) {
  struct Search search = {.seen = allocated(calloc(graph->nodes, 1)),
                          .queue = allocated(malloc(graph->nodes * sizeof(int)))};
  search.seen[source] = 1;
  enqueue(&search, &source, 1);
  long long depths = 0;
  for (int first = 0, depth = 0; first < search.reached; ++depth) {
    const int end = search.reached;
    depths += (long long)depth * (end - first);
    expand(graph, &search, first, end);
    first = end;
  }
  printf("source %d reached %d depths %lld\n", source, search.reached, depths);
  free(search.seen), free(search.queue);
}

static int node_count(const char* text) {
  char* end = NULL;
  const long nodes = strtol(text, &end, 10);
  if (*end != 0 || nodes < 1 || nodes > most_nodes) refuse(text, "expected a number from 1 to 2 * 10^9");
  return (int)nodes;
}

static int print_edges(const struct Edges* edges) {
  for (size_t i = 0; i < edges->count; ++i) {
    const struct Edge edge = edge_at(edges, i);
    printf("%d %d\n", edge.from, edge.to);
  }
  if (fflush(stdout) != 0 || ferror(stdout)) return perror("cannot write the edges"), 1;
  return 0;
}

int main(int argc, char** argv) {
  const int print = argc == 3 && strcmp(argv[1], "--print") == 0;
  const int generate = print || (argc == 3 && strcmp(argv[1], "--nodes") == 0);
  if (!generate && (argc != 2 || argv[1][0] == '-')) refuse("usage", "bfs FILE | --nodes N | --print N");
  const struct Edges edges = generate ? generated_edges(node_count(argv[2])) : read_edges(argv[1]);
  if (print) return print_edges(&edges);
  const struct Graph graph = make_graph(&edges);
  free(edges.list);
  for (long long i = 0; i < sources; ++i) search_from(&graph, (int)(i * graph.nodes / sources));
  free(graph.start), free(graph.neighbour);
  return 0;
}
