#include "features/machine_loops.hpp"

#include <algorithm>

#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// Each node is an instruction. The last node has none, and stands between the indirect jumps and their
// targets.
struct ControlFlow {
  std::vector<uint64_t> addresses;
  std::vector<std::vector<size_t>> successors;
  std::vector<std::vector<size_t>> predecessors;

  void connect(size_t from, size_t to) {
    successors[from].push_back(to);
    predecessors[to].push_back(from);
  }
};

ControlFlow control_flow_of(const Listing& listing) {
  static const Pattern never_falls_through(R"(^(?:notrack\s+)?(?:jmpq?|retq?|ud2|hlt|b|br|brk)(?:\s|$))");
  static const Pattern indirect_jump(R"(^(?:notrack\s+)?(?:jmpq?\s+\*|br\s))");
  static const Pattern padding(R"(^(?:nop\w*|int3)\b)");
  std::map<uint64_t, std::string> code = listing.instructions;
  for (const uint64_t call : listing.calls) code[call];
  ControlFlow flow;
  for (const auto& [address, text] : code) flow.addresses.push_back(address);
  const size_t table = code.size();
  flow.successors.resize(table + 1);
  flow.predecessors.resize(table + 1);
  for (const auto& [from, to] : listing.jumps) {
    const auto node_at = [&](uint64_t address) {
      return std::ranges::lower_bound(flow.addresses, address) - flow.addresses.begin();
    };
    if (code.contains(to)) flow.connect(node_at(from), node_at(to));
  }
  for (size_t node = 0; node < table; ++node) {
    const std::string& text = code.at(flow.addresses[node]);
    // The jump tables are not read. What nothing else leads to is taken as a target of theirs.
    if (node > 0 && flow.predecessors[node].empty()) {
      if (padding.found_in(text)) continue;
      flow.connect(table, node);
    }
    if (indirect_jump.found_in(text)) flow.connect(node, table);
    if (node + 1 < table && !never_falls_through.found_in(text)) flow.connect(node, node + 1);
  }
  return flow;
}

// A depth-first search from the function's entry.
struct DepthFirstSearch {
  explicit DepthFirstSearch(const ControlFlow& flow)
      : entered(flow.successors.size()), left(flow.successors.size()) {
    size_t clock = entered[0] = 1;
    // Each step of the path is a node, and how many of its successors have been followed.
    for (std::vector<std::pair<size_t, size_t>> path{{0, 0}}; !path.empty();) {
      const auto [node, followed] = path.back();
      if (followed == flow.successors[node].size()) {
        left[node] = ++clock;
        path.pop_back();
        continue;
      }
      ++path.back().second;
      if (const size_t next = flow.successors[node][followed]; entered[next] == 0) {
        entered[next] = ++clock;
        path.emplace_back(next, 0);
      }
    }
  }
  bool descends_from(size_t node, size_t ancestor) const {
    return entered[ancestor] <= entered[node] && left[node] <= left[ancestor];
  }

  std::vector<size_t> entered;  // It is zero for a node that cannot be reached.
  std::vector<size_t> left;
};

// The nodes below `header` that lead back to it. There are none unless it heads a loop.
std::set<size_t> loop_of(size_t header, const ControlFlow& flow, const DepthFirstSearch& search) {
  std::set<size_t> body;
  for (std::vector<size_t> pending{header}; !pending.empty();) {
    const size_t node = pending.back();
    pending.pop_back();
    for (const size_t before : flow.predecessors[node]) {
      if (search.descends_from(before, header) && body.insert(before).second) pending.push_back(before);
    }
  }
  return body;
}

}  // namespace

LoopNests find_loop_nests(const Listing& listing) {
  const ControlFlow flow = control_flow_of(listing);
  const DepthFirstSearch search(flow);
  const size_t table = flow.addresses.size();
  std::vector<int> depths(table + 1);
  std::map<size_t, std::set<size_t>> loops;
  for (size_t header = 0; header <= table; ++header) {
    std::set<size_t> body = search.entered[header] > 0 ? loop_of(header, flow, search) : std::set<size_t>();
    for (const size_t node : body) ++depths[node];
    if (!body.empty()) loops[header] = std::move(body);
  }
  LoopNests nests;
  for (size_t node = 0; node < table; ++node) {
    if (search.entered[node] > 0) nests.depths[flow.addresses[node]] = depths[node];
  }
  for (const auto& [header, body] : loops) {
    if (std::ranges::count_if(body, [&](size_t node) { return loops.contains(node); }) > 1) continue;
    MachineLoop& loop = nests.innermost.emplace_back(MachineLoop{.depth = depths[header]});
    for (const size_t node : body) {
      if (node < table && !listing.calls.contains(flow.addresses[node]))
        loop.instructions.push_back(listing.instructions.at(flow.addresses[node]));
    }
  }
  return nests;
}

}  // namespace autobuild
