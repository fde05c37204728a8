// Ranks the pages of a skewed link graph by power iteration, with OpenMP over the pages.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kIterations = 23, kPages = 300000;
constexpr double kDamping = 0.85;

static std::uint32_t next_random() {
  static std::uint64_t state = 3049608696u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

// An integer in [0, n).
static int rnd(int n) { return static_cast<int>(next_random() % n); }

struct Graph {
  std::vector<int> start, source, out_degree;
};

static Graph crawl() {
  Graph graph;
  graph.start.resize(kPages + 1);
  graph.out_degree.resize(kPages);
  for (int page = 0; page < kPages; page++) {
    int links = page % 100 == 0 ? 200 : 1 + rnd(8);
    graph.start[page + 1] = graph.start[page] + links;
  }
  graph.source.resize(graph.start[kPages]);
  for (int& from : graph.source) {
    from = rnd(kPages);
    graph.out_degree[from]++;
  }
  return graph;
}

int main() {
  const Graph graph = crawl();
  std::vector<double> rank(kPages, 1), share(kPages);
  for (int iteration = 0; iteration < kIterations; iteration++) {
#pragma omp parallel for schedule(static)
    for (int page = 0; page < kPages; page++) {
      share[page] = graph.out_degree[page] ? rank[page] / graph.out_degree[page] : 0;
    }
#pragma omp parallel for schedule(dynamic, 4096)
    for (int page = 0; page < kPages; page++) {
      double sum = 0;
      for (int k = graph.start[page]; k < graph.start[page + 1]; k++) sum += share[graph.source[k]];
      rank[page] = 1 - kDamping + kDamping * sum;
    }
  }
  int top = 0;
  double total = 0;
  for (int page = 0; page < kPages; page++) {
    total += rank[page];
    if (rank[page] > rank[top]) top = page;
  }
  std::printf("top page %d with %.6f\ntotal rank %.3f\n", top, rank[top], total);
}
