#include "cli/summaries/cluster_summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace autobuild {
namespace {

std::string status_of(const PlacedTuning& tuning) {
  return !tuning.entry ? "error" : tuning.entry->winner ? "improved" : "no-gain";
}

Words lines_of(const PlacedTuning& tuning) {
  if (!tuning.entry) return split("failed: " + tuning.error, "\n");
  const auto& [estimate, low, high] = tuning.entry->speedup;
  Words lines{tuning.entry->type + ": no gain"};
  if (const auto& winner = tuning.entry->winner) {
    lines = {
        fmt::format("{}: {:.2f}× (95% interval {:.2f}× to {:.2f}×)", tuning.entry->type, estimate, low, high),
        printable(describe(winner->configuration), 400)};
  }
  if (!tuning.locked) lines.emplace_back("not in the lock, which has another result for this processor type");
  return lines;
}

}  // namespace

Summary cluster_summary(const std::vector<PlacedTuning>& tunings) {
  using State = Summary::Case::State;
  Summary summary{.command = "tune",
                  .headline = fmt::format("Tuned on {} of the cluster.", counted(tunings.size(), "part"))};
  for (const PlacedTuning& tuning : tunings) {
    const std::string label = printable(tuning.placement.label());
    summary.add(label, lines_of(tuning));
    summary.cases.push_back(
        {label, tuning.entry ? State::passed : State::failed, join(lines_of(tuning), "\n")});
  }
  Words next;
  for (const PlacedTuning& tuning : tunings) {
    if (tuning.locked && tuning.entry->winner)
      next.push_back(fmt::format("autobuild exec --processor {} -- YOUR BUILD COMMAND", tuning.entry->type));
  }
  summary.add("Next", next);
  return summary;
}

Json cluster_document(const std::vector<PlacedTuning>& tunings) {
  Json placements = Json::array();
  std::set<std::string> statuses;
  for (const PlacedTuning& tuning : tunings) {
    const auto& entry = tuning.entry;
    statuses.insert(status_of(tuning));
    placements.push_back({{"partition", tuning.placement.partition},
                          {"constraint", tuning.placement.constraint},
                          {"status", status_of(tuning)},
                          {"error", entry ? Json() : Json(tuning.error)},
                          {"processor_type", entry ? Json(entry->type) : Json()},
                          {"speedup", entry ? Json(entry->speedup) : Json()},
                          {"winner", entry && entry->winner ? Json(*entry->winner) : Json()},
                          {"locked", tuning.locked},
                          {"result", tuning.result}});
  }
  return {{"status", statuses.contains("error")      ? "error"
                     : statuses.contains("improved") ? "improved"
                                                     : "no-gain"},
          {"placements", placements}};
}

}  // namespace autobuild
