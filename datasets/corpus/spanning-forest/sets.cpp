#include "sets.h"

#include <utility>

bool operator<(const Edge& a, const Edge& b) { return a.weight < b.weight; }

DisjointSets::DisjointSets(int count) : parent_(count, -1) {}

int DisjointSets::find(int item) {
  while (parent_[item] >= 0) {
    if (parent_[parent_[item]] >= 0) parent_[item] = parent_[parent_[item]];
    item = parent_[item];
  }
  return item;
}

void DisjointSets::unite(int root, int other_root) {
  if (parent_[root] > parent_[other_root]) std::swap(root, other_root);
  parent_[root] += parent_[other_root];
  parent_[other_root] = root;
}
