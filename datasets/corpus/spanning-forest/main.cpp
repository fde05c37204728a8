// Finds minimum spanning forests of random graphs with Kruskal's algorithm.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "sets.h"

constexpr int kGraphs = 18, kVertices = 10000, kEdges = 40000;

static std::uint32_t next_random() {
  static std::uint32_t state = 4004607969u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

int main() {
  long weight = 0, trees = 0;
  std::vector<Edge> edges(kEdges);
  for (int graph = 0; graph < kGraphs; graph++) {
    for (Edge& edge : edges) {
      edge.from = rnd(kVertices);
      edge.to = rnd(kVertices);
      edge.weight = rnd(100000);
    }
    std::sort(edges.begin(), edges.end());
    DisjointSets sets(kVertices);
    trees += kVertices;
    for (const Edge& edge : edges) {
      int a = sets.find(edge.from), b = sets.find(edge.to);
      if (a == b) continue;
      sets.unite(a, b);
      weight += edge.weight;
      trees--;
    }
  }
  std::printf("weight %ld\ntrees %ld\n", weight, trees);
}
