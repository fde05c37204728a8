#include "selector/code/code_change.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace autobuild {
namespace {

constexpr std::array<ChangeKind, 16> compared_features{{
    {"vector_loops", 0.5, 4, "has more of its loops vectorised"},
    {"vector_bits", 192, 3, "has wider vectors"},
    {"vector", 0.15, 2, "does more of its work in vectors"},
    {"shuffle", 0.06},
    {"stack", 0.1, -1, "spills fewer registers"},
    {"memory", 0.1},
    {"call", 0.03, -1, "makes fewer calls"},
    {"branch", 0.05, -0.5, "branches less often"},
    {"select", 0.04},
    {"divide", 0.02, -1, "divides less often"},
    {"log_size", 1.5},
    {"log_loop_size", 1.5},
    {"log_cycles_per_byte", 1, -2, "should take fewer cycles for each byte of data"},
    {"waiting", 0.3, -0.5, "should wait less for earlier results"},
    {"log_remarked_vectorised", 1.5, 1, "has more loops that the compiler reports as vectorised"},
    {"log_remarked_missed", 1.5},
}};

Vector context_of(const CodeFeatures& code) {
  const auto value = [&](const char* name) { return code.contains(name) ? code.at(name) : 0; };
  return {value("vector_loops"),          std::tanh(4 * (value("vector") + value("scalar_float"))),
          std::tanh(value("depth") / 2),  std::tanh(20 * value("call")),
          std::tanh(5 * value("branch")), std::tanh((value("log_size") - 8) / 2)};
}

}  // namespace

std::span<const ChangeKind> change_kinds() { return compared_features; }

CodeChange code_change(const FunctionRow& own, const CodeFeatures& candidate) {
  CodeChange change{.share = own.time, .context = context_of(own.code)};
  for (const ChangeKind& kind : change_kinds()) {
    const auto before = own.code.find(std::string(kind.feature));
    const auto after = candidate.find(std::string(kind.feature));
    const bool known = before != own.code.end() && after != candidate.end();
    change.changes.push_back(known ? std::tanh((after->second - before->second) / kind.unit) : 0);
  }
  return change;
}

std::vector<TimedChange> timed_changes(const std::vector<FunctionRow>& own,
                                       const std::vector<FunctionRow>& candidate, double speedup) {
  // A little of the time may vanish from view without changing that of the other functions much.
  constexpr double most_moved_share = 0.05;
  std::vector<std::pair<FunctionRow, FunctionRow>> pairs;
  double hot_before = 0;
  double hot_after = 0;
  double moved = 0;
  for (const FunctionRow& before : own) {
    const auto after = std::ranges::find(candidate, before.id, &FunctionRow::id);
    if (after == candidate.end() || before.time <= 0) continue;
    pairs.emplace_back(before, *after);
    hot_before += before.time;
    hot_after += after->time;
    if (after->code.empty()) moved += before.time;
  }
  // A function would seem faster for calling code that it used to hold. So each bears its share of the time
  // outside the hot functions.
  const double rest_after = std::max(1 / speedup - hot_after, 0.0);
  std::vector<TimedChange> changes;
  for (const auto& [before, after] : pairs) {
    TimedChange& timed = changes.emplace_back(TimedChange{before.id, code_change(before, after.code)});
    const double share = before.time / hot_before;
    if (moved <= most_moved_share && after.time > 0)
      timed.gain = std::log(share / (after.time + share * rest_after));
  }
  return changes;
}

}  // namespace autobuild
