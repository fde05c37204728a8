#include "tuner/pgo/flow_graph.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

using namespace autobuild;

namespace {

constexpr int64_t once = 1 << 20;

bool flow_is_conserved(const FlowGraph& graph) {
  std::vector<int64_t> surplus(graph.blocks);
  for (const FlowArc& arc : graph.arcs) {
    surplus[arc.to] += arc.count;
    surplus[arc.from] -= arc.count;
  }
  return std::ranges::count(surplus, 0) == std::ssize(surplus);
}

}  // namespace

TEST_CASE("a loop that never ran gets a small count, and many iterations") {
  // Block 2 goes to the exit, or to block 3, which repeats itself.
  FlowGraph graph{4, {{0, 2}, {2, 1, true, false, 1000 * once}, {2, 3}, {3, 3, true}, {3, 1, true}}};
  REQUIRE(derive_counts(graph));
  CHECK(graph.arcs[0].count == 1000 * once);
  CHECK(blocks_reached(graph) == 1);
  add_flow_to_unreached(graph);
  CHECK(graph.arcs[2].count > 0);
  CHECK(100 * graph.arcs[2].count < graph.arcs[1].count);
  CHECK(graph.arcs[3].count > 100 * graph.arcs[2].count);
}

TEST_CASE("in any function that ran, every arc gets a count and the counts still add up") {
  CHECK(rc::check([] {
    // A chain of blocks that the run skipped, with jumps forward and back.
    const auto blocks = *rc::gen::inRange<uint32_t>(4, 60);
    FlowGraph graph{
        blocks, {{0, 2}, {2, 1, true, false, once * *rc::gen::inRange(1, 1000000)}, {blocks - 1, 1, true}}};
    for (uint32_t block = 2; block + 1 < blocks; ++block) graph.arcs.push_back({block, block + 1});
    for (int jumps = *rc::gen::inRange(0, 40); jumps > 0; --jumps)
      graph.arcs.push_back({*rc::gen::inRange(2U, blocks), *rc::gen::inRange(2U, blocks), true});
    RC_ASSERT(derive_counts(graph));
    add_flow_to_unreached(graph);
    RC_ASSERT(flow_is_conserved(graph));
    for (const FlowArc& arc : graph.arcs) RC_ASSERT(arc.count > 0);
  }));
}

TEST_CASE("a function that never ran is left for the compiler to guess") {
  FlowGraph graph{3, {{0, 2}, {2, 1, true}}};
  REQUIRE(derive_counts(graph));
  add_flow_to_unreached(graph);
  CHECK(graph.arcs[1].count == 0);
}
