#include "project/conventions.hpp"

#include <set>

#include "compilers/wrapper/command_line.hpp"

namespace autobuild {
namespace {

// Of equally common values, the last in order.
template <class Value>
Value most_common(const std::map<Value, int>& counts) {
  return std::max_element(counts.rbegin(), counts.rend(),
                          [](auto& a, auto& b) { return a.second < b.second; })
      ->first;
}

std::string shown(const fs::path& file, const fs::path& tree) {
  return printable(file.lexically_proximate(tree).string());
}

}  // namespace

Words mark_hidden_probes(std::vector<BuildStep>& steps, const fs::path& tree) {
  std::set<std::string> sources;
  std::set<fs::path> outputs;
  for (BuildStep& step : steps) {
    if (step.probe || step.source.empty()) continue;
    const bool vanished = !fs::is_regular_file(step.source) && !fs::is_regular_file(step.output);
    if (!vanished && !(step.failed && step.quiet)) continue;
    if (is_within(step.source, tree)) sources.insert(step.source.lexically_relative(tree));
    outputs.insert(step.output);
    step.probe = true;
  }
  for (BuildStep& step : steps)
    step.probe = step.probe || (step.source.empty() && outputs.contains(step.output));
  return {sources.begin(), sources.end()};
}

std::vector<BuildStep> units_of(const std::vector<BuildStep>& steps) {
  std::vector<BuildStep> units = steps;
  std::erase_if(units, [](const BuildStep& step) { return step.probe || step.source.empty(); });
  return units;
}

std::string failed_step(const std::vector<BuildStep>& steps, const fs::path& tree) {
  std::map<fs::path, bool> last_failed;
  for (const BuildStep& step : steps) {
    if (!step.probe) last_failed[step.output] = step.failed;
  }
  for (const auto& [output, failed] : last_failed) {
    if (failed) return "exited with status 0, but the compiler failed to make " + shown(output, tree);
  }
  return "";
}

std::string skipped_step(const std::vector<BuildStep>& steps, const std::vector<BuildStep>& baseline,
                         const fs::path& tree) {
  if (units_of(steps).empty()) return "ran, but no compilation was seen";
  std::set<fs::path> seen;
  for (const BuildStep& step : steps) {
    seen.insert(step.source);
    if (!step.probe) seen.insert(step.output);
  }
  for (const BuildStep& unit : units_of(baseline)) {
    if (!seen.contains(unit.source) && !seen.contains(unit.output) && fs::is_regular_file(unit.output))
      return "kept an old " + shown(unit.output, tree) + " instead of compiling " + shown(unit.source, tree);
  }
  return "";
}

Conventions conventions_of(const std::vector<BuildStep>& units) {
  // Where any file is optimised, -O0 is the exception, however many files have it.
  const bool optimises =
      std::ranges::any_of(units, [](const BuildStep& unit) { return level_number(unit.level) > 0; });
  std::map<std::pair<int, std::string>, int> levels;
  std::map<std::pair<bool, std::string>, int> arches;
  std::map<Family, int> families;
  for (const BuildStep& unit : units) {
    if (!optimises || level_number(unit.level) > 0) ++levels[{level_number(unit.level), unit.level}];
    ++arches[{unit.arch.empty(), unit.arch}];
    ++families[unit.family];
  }
  return {.family = most_common(families),
          .level = most_common(levels).second,
          .arch = most_common(arches).second};
}

}  // namespace autobuild
