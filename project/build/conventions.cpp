#include "project/build/conventions.hpp"

#include <set>

#include "compilers/wrapper/rewriting/departures.hpp"
#include "compilers/wrapper/vocabulary.hpp"
#include "project/build/rebuild.hpp"

namespace autobuild {
namespace {

// The most common value. Of equally common ones, it is the last in sort order.
template <class Value>
Value most_common(const std::map<Value, int>& counts) {
  return std::max_element(counts.rbegin(), counts.rend(),
                          [](auto& a, auto& b) { return a.second < b.second; })
      ->first;
}

std::string shown(const fs::path& file, const fs::path& tree) {
  return printable(file.lexically_proximate(tree).string());
}

CommandLine options_of(const BuildStep& step) { return parse_command_line(step.flags, step.language); }

// The special flags that every unit has.
Words common_special_flags(const std::vector<BuildStep>& units) {
  Words common = special_flags(options_of(units.front()));
  for (const BuildStep& unit : units) {
    const Words own = special_flags(options_of(unit));
    std::erase_if(common, [&](const std::string& flag) { return !is_among(flag, own); });
  }
  return common;
}

// The sources that ask for more instruction sets than most do, or that are compiled for several. The program
// chooses among such kernels at run time, and often names their functions after the target's macros.
Words kernel_sources(const std::vector<BuildStep>& units, const fs::path& tree) {
  using Sets = std::set<std::string>;
  std::map<std::pair<ptrdiff_t, Sets>, int> counts;  // of equally common choices, the shortest is the last
  std::map<std::string, std::set<Sets>> choices;
  for (const BuildStep& unit : units) {
    Sets sets;
    for (const std::string& flag : unit.flags) {
      if (matches_any(flag, vocabulary::instruction_sets)) sets.insert(flag);
    }
    ++counts[{-std::ssize(sets), sets}];
    choices[unit.source.lexically_relative(tree)].insert(sets);
  }
  const Sets usual = most_common(counts).second;
  Words sources;
  for (const auto& [source, own] : choices) {
    if (own.size() > 1 || !std::ranges::includes(usual, *own.begin())) sources.push_back(source);
  }
  return sources;
}

// A unit at -O0 or -Og is left as it is. One that merely lacks an -O option was more likely overlooked, and
// is tuned.
Words steps_like_debug(const std::vector<BuildStep>& steps) {
  std::set<std::string> names;
  for (const BuildStep& step : steps) {
    if (!step.probe && looks_like_debug(options_of(step)) &&
        (step.level.empty() || step.sources_in_command == 0))
      names.insert(step.name);
  }
  return {names.begin(), names.end()};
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
  std::erase_if(steps, std::mem_fn(&BuildStep::preprocesses));
  for (BuildStep& step : steps)
    step.probe = step.probe || (step.source.empty() && outputs.contains(step.output));
  return {sources.begin(), sources.end()};
}

std::vector<BuildStep> units_of(const std::vector<BuildStep>& steps) {
  std::vector<BuildStep> units = steps;
  std::erase_if(units,
                [](const BuildStep& step) { return step.probe || step.preprocesses || step.source.empty(); });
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

Words separate_sources(const std::vector<BuildStep>& steps, const fs::path& tree) {
  const std::set<fs::path> links = links_of(steps);
  std::set<std::string> sources;
  for (const BuildStep& unit : units_of(steps)) {
    if (!links.contains(unit.output) && is_within(unit.source, tree))
      sources.insert(unit.source.lexically_relative(tree));
  }
  return {sources.begin(), sources.end()};
}

Conventions conventions_of(const std::vector<BuildStep>& steps, const fs::path& tree) {
  std::vector<BuildStep> units = units_of(steps);
  // Tests under a sanitizer may well outnumber the program's own files.
  const Words special = common_special_flags(units);
  const auto is_special = [&](const BuildStep& unit) {
    return special_flags(options_of(unit)).size() > special.size();
  };
  if (!std::ranges::all_of(units, is_special)) std::erase_if(units, is_special);
  // If any file is optimised, -O0 is the exception, however many files have it.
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
          .arch = most_common(arches).second,
          .special = special,
          .own_target = kernel_sources(units, tree),
          .like_debug = optimises ? steps_like_debug(steps) : Words(),
          .only_executables = std::ranges::none_of(steps, [](const BuildStep& step) {
            return !step.probe && options_of(step).has(vocabulary::makes_library_code);
          })};
}

}  // namespace autobuild
