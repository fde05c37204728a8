// Keeps many versions of an ordered set in a path-copying treap of reference-counted nodes.
#include <cstdint>
#include <cstdio>
#include <memory>
#include <utility>

constexpr int kEdits = 46000, kVersions = 32, kKeys = 8000;

static std::uint32_t next_random() {
  static std::uint64_t state = 3168385972u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

struct Node;
using Tree = std::shared_ptr<const Node>;
struct Node {
  int key, priority, size;
  Tree left, right;
};

static int size_of(const Tree& tree) { return tree ? tree->size : 0; }

static Tree make(int key, int priority, Tree left, Tree right) {
  int size = 1 + size_of(left) + size_of(right);
  return std::make_shared<Node>(Node{key, priority, size, std::move(left), std::move(right)});
}

// Separates the keys below and above `key`, dropping `key` itself.
static std::pair<Tree, Tree> split(const Tree& tree, int key) {
  if (!tree) return {};
  if (tree->key == key) return {tree->left, tree->right};
  if (tree->key < key) {
    auto [low, high] = split(tree->right, key);
    return {make(tree->key, tree->priority, tree->left, low), high};
  }
  auto [low, high] = split(tree->left, key);
  return {low, make(tree->key, tree->priority, high, tree->right)};
}

static Tree join(const Tree& low, const Tree& high) {
  if (!low || !high) return low ? low : high;
  if (low->priority > high->priority) return make(low->key, low->priority, low->left, join(low->right, high));
  return make(high->key, high->priority, join(low, high->left), high->right);
}

int main() {
  Tree versions[kVersions], current;
  long ranks = 0;
  for (int edit = 0; edit < kEdits; edit++) {
    int key = rnd(kKeys);
    auto [low, high] = split(current, key);
    ranks += size_of(low);
    if (rnd(3)) low = join(low, make(key, rnd(1 << 30), nullptr, nullptr));
    current = join(low, high);
    versions[edit % kVersions] = current;
  }
  int kept = 0;
  for (const Tree& version : versions) kept += size_of(version);
  std::printf("ranks %ld\nkeys in kept versions %d\n", ranks, kept);
}
