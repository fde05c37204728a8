#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "lock/merge.hpp"

namespace autobuild {
namespace {

struct MergeArguments {
  bool json = false;
  Words locks;
};

int merge_command(const MergeArguments& arguments) {
  const fs::path root = fs::current_path();
  const bool conflict = arguments.locks.empty();
  Json entries = Json::array();
  Words lines;
  for (const auto& [type, from, contested] :
       conflict ? merge_conflict(root)
                : merge_locks(root, {arguments.locks.begin(), arguments.locks.end()})) {
    entries.push_back({{"processor_type", type}, {"from", from}, {"contested", contested}});
    lines.push_back(fmt::format("{}: from {}{}", printable(type), printable(from),
                                contested ? ", which has the surest gain of those that changed it" : ""));
  }
  if (lines.empty()) lines.emplace_back("The lock has all of their entries already.");
  if (conflict)
    lines.push_back(
        fmt::format("Next: git add -A {}{}", lock_file,
                    fs::exists(root / profiles_folder) ? fmt::format(" {}", profiles_folder) : ""));
  arguments.json ? print_document({{"entries", entries}}) : fmt::print("{}\n", join(lines, "\n"));
  return 0;
}

}  // namespace

void add_merge_command(Parser& parser) {
  const auto [command, arguments] = parser.add(
      "merge", "Take in the entries of other machines' locks, or settle git's conflict in the lock",
      "results/zen4 results/icelake", merge_command);
  command.add_option("locks", arguments.locks,
                     "Locks, or folders that have one (default: the conflict's two sides)");
}

}  // namespace autobuild
