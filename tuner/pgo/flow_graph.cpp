#include "tuner/pgo/flow_graph.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <optional>

namespace autobuild {
namespace {

constexpr uint32_t entry_block = 0;
constexpr uint32_t exit_block = 1;
constexpr int64_t largest_count = int64_t{1} << 56;
// Enough for GCC to vectorise and unroll an innermost loop.
constexpr int64_t inner_iterations = 256;
constexpr int64_t outer_iterations = 2;
// Of the flow that ran, all the unreached branches together get about this share, and none more than the
// next.
constexpr double unreached_share = 0.02;
constexpr double largest_share = 0.002;

using ArcLists = std::vector<std::vector<size_t>>;  // for each block, indices of arcs

ArcLists arcs_by(const FlowGraph& graph, uint32_t FlowArc::* end) {
  ArcLists lists(graph.blocks);
  for (size_t arc = 0; arc < graph.arcs.size(); ++arc) lists[graph.arcs[arc].*end].push_back(arc);
  return lists;
}

// Adds a small flow through each arc that never ran.
class Smoother {
 public:
  explicit Smoother(FlowGraph& graph)
      : graph_(graph), leaving_(arcs_by(graph, &FlowArc::from)), entering_(arcs_by(graph, &FlowArc::to)) {
    for (const FlowArc& arc : graph.arcs) measured_.push_back(arc.count);
    hottest_ = std::ranges::max(measured_);
    share_ =
        std::min(largest_share, unreached_share / static_cast<double>(1 + std::ranges::count(measured_, 0)));
    search_depth_first();
  }

  void run() {
    for (const uint32_t block : order_) {
      for (const size_t arc : leaving_[block]) {
        if (graph_.arcs[arc].count != 0 || graph_.arcs[arc].abnormal || count_of(block, false) <= 0) continue;
        std::vector<size_t> cycle = cycle_through(arc, false);
        if (cycle.empty()) cycle = cycle_through(arc, true);
        const int64_t flow = flow_for(cycle, block);
        for (const size_t each : cycle) graph_.arcs[each].count += flow;
      }
    }
  }

 private:
  // Puts the blocks in reverse postorder, and finds the arcs that close a loop.
  void search_depth_first() {
    enum class State { unseen, open, closed };
    std::vector<State> states(graph_.blocks, State::unseen);
    closes_loop_.assign(graph_.arcs.size(), false);
    is_header_.assign(graph_.blocks, false);
    std::vector<std::pair<uint32_t, size_t>> stack{{entry_block, 0}};
    states[entry_block] = State::open;
    while (!stack.empty()) {
      const auto [block, next] = stack.back();
      if (next == leaving_[block].size() || block == exit_block) {
        states[block] = State::closed;
        order_.push_back(block);
        stack.pop_back();
        continue;
      }
      ++stack.back().second;
      const size_t arc = leaving_[block][next];
      const uint32_t target = graph_.arcs[arc].to;
      if (states[target] == State::open) closes_loop_[arc] = is_header_[target] = true;
      if (states[target] != State::unseen) continue;
      states[target] = State::open;
      stack.emplace_back(target, 0);
    }
    std::ranges::reverse(order_);
  }

  int64_t count_of(uint32_t block, bool as_measured) const {
    int64_t count = 0;
    for (const size_t arc : entering_[block]) count += as_measured ? measured_[arc] : graph_.arcs[arc].count;
    return count;
  }

  // The shortest cycle through an arc. It is empty if there is none.
  std::vector<size_t> cycle_through(size_t first, bool any_abnormal) const {
    const FlowArc& start = graph_.arcs[first];
    std::vector<std::optional<size_t>> came_by(graph_.blocks);
    came_by[start.to] = first;
    for (std::deque<uint32_t> queue{start.to}; !queue.empty() && !came_by[start.from]; queue.pop_front()) {
      for (const size_t arc : leaving_[queue.front()]) {
        const FlowArc& step = graph_.arcs[arc];
        if (came_by[step.to] || (step.abnormal && measured_[arc] <= 0 && !any_abnormal)) continue;
        came_by[step.to] = arc;
        queue.push_back(step.to);
      }
    }
    if (!came_by[start.from]) return {};
    std::vector<size_t> cycle{*came_by[start.from]};
    while (cycle.back() != first) cycle.push_back(*came_by[graph_.arcs[cycle.back()].from]);
    return cycle;
  }

  bool holds_another_loop(const FlowArc& closing) const {
    std::vector<bool> seen(graph_.blocks);
    seen[closing.to] = true;
    for (std::vector<uint32_t> stack{closing.from}; !stack.empty();) {
      const uint32_t block = stack.back();
      stack.pop_back();
      if (seen[block]) continue;
      if (is_header_[block]) return true;
      seen[block] = true;
      for (const size_t arc : entering_[block]) stack.push_back(graph_.arcs[arc].from);
    }
    return false;
  }

  int64_t flow_for(const std::vector<size_t>& cycle, uint32_t branch) const {
    int64_t narrowest = std::numeric_limits<int64_t>::max();
    for (const size_t arc : cycle) {
      const FlowArc& step = graph_.arcs[arc];
      if (measured_[arc] > 0) narrowest = std::min(narrowest, measured_[arc]);
      if (!closes_loop_[arc] || step.count != 0 || count_of(step.to, false) <= 0) continue;
      const int64_t iterations = holds_another_loop(step) ? outer_iterations : inner_iterations;
      // A loop that was entered and never repeated must not outweigh the code that did run.
      const int64_t limit = count_of(step.to, true) > 0 ? hottest_ : largest_count;
      return std::max<int64_t>(1, std::min(count_of(step.to, false), limit / iterations) * iterations);
    }
    // Inside a loop that never ran, nothing speaks for one way or the other.
    if (narrowest == std::numeric_limits<int64_t>::max())
      return std::clamp<int64_t>(count_of(branch, false) / 4, 1, largest_count / 1024);
    return std::max<int64_t>(1, static_cast<int64_t>(share_ * static_cast<double>(narrowest)));
  }

  FlowGraph& graph_;
  ArcLists leaving_;
  ArcLists entering_;
  std::vector<int64_t> measured_;
  int64_t hottest_ = 0;
  double share_ = 0;
  std::vector<uint32_t> order_;
  std::vector<bool> closes_loop_;
  std::vector<bool> is_header_;
};

}  // namespace

bool derive_counts(FlowGraph& graph) {
  const auto is_outside = [&](const FlowArc& arc) { return std::max(arc.from, arc.to) >= graph.blocks; };
  if (graph.blocks < 2 || std::ranges::any_of(graph.arcs, is_outside)) return false;
  graph.arcs.push_back({.from = exit_block, .to = entry_block});
  // The arcs without a counter form a tree, so there is always a block with only one that is unknown.
  std::vector<int64_t> surplus(graph.blocks);
  ArcLists unknown(graph.blocks);
  for (size_t index = 0; index < graph.arcs.size(); ++index) {
    const FlowArc& arc = graph.arcs[index];
    surplus[arc.to] += arc.count;
    surplus[arc.from] -= arc.count;
    for (const uint32_t block : {arc.from, arc.to}) {
      if (!arc.counted) unknown[block].push_back(index);
    }
  }
  for (uint32_t start = 0; start < graph.blocks; ++start) {
    for (uint32_t block = start; unknown[block].size() == 1;) {
      const size_t index = unknown[block].front();
      FlowArc& arc = graph.arcs[index];
      arc.count = arc.from == block ? surplus[block] : -surplus[block];
      surplus[arc.to] += arc.count;
      surplus[arc.from] -= arc.count;
      std::erase(unknown[arc.from], index);
      std::erase(unknown[arc.to], index);
      block = arc.from == block ? arc.to : arc.from;
    }
  }
  return std::ranges::all_of(unknown, &std::vector<size_t>::empty);
}

size_t blocks_reached(const FlowGraph& graph) {
  std::vector<bool> reached(graph.blocks);
  for (const FlowArc& arc : graph.arcs)
    reached[arc.to] = reached[arc.to] || (arc.count > 0 && arc.to > exit_block);
  return std::ranges::count(reached, true);
}

void add_flow_to_unreached(FlowGraph& graph) {
  // In a function that was running when the program was stopped, a derived count can be below zero.
  for (FlowArc& arc : graph.arcs) arc.count = std::max<int64_t>(arc.count, 0);
  if (blocks_reached(graph) > 0) Smoother(graph).run();
}

}  // namespace autobuild
