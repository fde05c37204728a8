// Disjoint sets with path halving, and the edges that join them.
#pragma once

#include <vector>

struct Edge {
  int from, to, weight;
};
bool operator<(const Edge& a, const Edge& b);

class DisjointSets {
 public:
  explicit DisjointSets(int count);
  int find(int item);
  void unite(int root, int other_root);

 private:
  std::vector<int> parent_;  // A root holds minus the size of its set.
};
