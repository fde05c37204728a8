#include "tuner/verification/reference.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <cmath>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/verification/line_reader.hpp"

namespace autobuild {
namespace {

constexpr std::string_view file_prefix = "files/";

bool covers(const std::string& pattern, const std::string& path) {
  return is_within(path, pattern) ||
         fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

std::string shown(const std::string& name) {
  return printable(name.starts_with(file_prefix) ? name.substr(file_prefix.size()) : name);
}

// The longest run of words between a line's figures, as JSON text for "ignore".
std::string pattern_for(const std::string& line) {
  std::string longest;
  for (const std::string& part :
       split(parse_line(line).shape, std::string_view("\0.*+?()[]{}|^$\\\"\t", 17))) {
    if (trim(part).size() > longest.size()) longest = trim(part);
  }
  return longest.size() < 3 || printable(longest, 60) != longest ? "" : '"' + longest + '"';
}

}  // namespace

Reference::Reference(VerifySettings settings, std::optional<Pattern> metric, fs::path folder)
    : settings_(std::move(settings)), metric_(std::move(metric)), folder_(std::move(folder)) {}

Reference::Items Reference::select(const Outputs& outputs) const {
  Items items;
  if (settings_.output) items["stdout"].file = outputs.output;
  if (settings_.errors) items["stderr"].file = outputs.errors;
  for (const auto& [path, file] : outputs.files) {
    const auto names_it = [&, &path = path](const std::string& pattern) { return covers(pattern, path); };
    if (!settings_.files || std::ranges::any_of(*settings_.files, names_it))
      items[std::string(file_prefix) + path].file = file;
  }
  for (auto& [name, item] : items) item.hash = Hasher().add_file(item.file).digest();
  return items;
}

void Reference::add_run(const Outputs& outputs, bool fast_clock) {
  for (const std::string& pattern : runs_.empty() ? settings_.files.value_or(Words()) : Words()) {
    if (std::ranges::none_of(outputs.files, [&](const auto& file) { return covers(pattern, file.first); })) {
      throw UsageError(fmt::format("autobuild.json: \"verify.files\" names {}, which the run did not write",
                                   printable(pattern)));
    }
  }
  const fs::path folder = folder_ / (fast_clock ? "fast" : std::to_string(runs_.size()));
  Items items = select(outputs);
  for (auto& [name, item] : items) {
    if (!runs_.empty() && runs_[0].contains(name) && runs_[0].at(name).hash == item.hash) {
      item = runs_[0].at(name);
      continue;
    }
    fs::create_directories((folder / name).parent_path());
    fs::rename(item.file, folder / name);
    item.file = folder / name;
  }
  if (fast_clock) {
    fast_run_ = items;
  } else {
    runs_.push_back(items);
  }
}

// Says whether that run can be trusted to have shown every timing.
bool Reference::learn_from_fast_clock() {
  if (!fast_run_) return false;

  bool in_step = true;
  for (const auto& [name, expected] : runs_[0]) {
    if (!fast_run_->contains(name) || fast_run_->at(name).hash == expected.hash) continue;

    in_step = learn_masks(expected.file, fast_run_->at(name).file, true, settings_, masks_[name]) && in_step;
  }
  return in_step;
}

Coverage Reference::settle() {
  const bool clock_was_reached = learn_from_fast_clock();
  Coverage coverage{.tolerance = settings_.tolerance};
  for (const auto& [name, expected] : runs_[0]) {
    Masks& masks = masks_[name];
    for (const Items& run : runs_) {
      if (run.contains(name) && run.at(name).hash != expected.hash)
        learn_masks(expected.file, run.at(name).file, false, settings_, masks);
    }
    const bool reads_metric = metric_ && !name.starts_with(file_prefix);
    if ((reads_metric || !clock_was_reached) && !is_binary(expected.file)) {
      constexpr size_t lines_of_prose = 20000;
      for (LineReader reader(expected.file, settings_.ignore);
           reader.next() && (reads_metric || reader.number() < lines_of_prose);) {
        if (reads_metric) masks.learn_metric(reader.line(), *metric_);
        if (!clock_was_reached) masks.learn_from_wording(reader.line());
      }
    }
    for (const std::string& example : masks.examples())
      coverage.masked.push_back(shown(name) + ": " + example);
    if (holds_results(expected.file, settings_, masks)) coverage.compared.push_back(shown(name));
  }
  coverage.verified = !coverage.compared.empty();

  std::optional<Difference> worst;
  for (const Items& run : runs_) {
    const std::optional<Difference> difference = compare(run);
    if (difference && (!worst || difference->tolerance_needed.value_or(HUGE_VAL) >
                                     worst->tolerance_needed.value_or(HUGE_VAL))) {
      worst = difference;
    }
  }
  if (worst) throw Failure(describe_disagreement(*worst));
  for (const fs::path& folder : list_folder(folder_)) {
    if (folder != expected_folder()) remove_tree(folder);
  }
  return coverage;
}

std::optional<Difference> Reference::compare(const Outputs& outputs) const {
  return compare(select(outputs));
}

std::optional<Difference> Reference::compare(const Items& items) const {
  std::optional<Difference> first;
  for (const auto& [name, item] : items) {
    if (!runs_[0].contains(name))
      return Difference{shown(name) + " was written, and the baseline's first run did not write it",
                        std::nullopt};
  }
  for (const auto& [name, expected] : runs_[0]) {
    if (!items.contains(name)) return Difference{shown(name) + " was not written", std::nullopt};
    if (items.at(name).hash == expected.hash) continue;
    std::optional<Difference> difference =
        compare_files(expected.file, items.at(name).file, settings_, masks_.at(name));
    if (!difference) continue;
    difference->where = shown(name) + " " + difference->where;
    if (!difference->tolerance_needed) return difference;
    if (!first) first = difference;
    first->tolerance_needed = std::max(first->tolerance_needed, difference->tolerance_needed);
  }
  return first;
}

double round_tolerance(double needed) { return std::pow(10, std::ceil(std::log10(needed * 10))); }

std::string describe_disagreement(const Difference& difference) {
  std::string message =
      "the baseline disagrees with itself: two runs of the project's own build differ\n    " +
      difference.where + "\n";
  if (difference.tolerance_needed && *difference.tolerance_needed < 0.01) {
    const double tolerance = round_tolerance(*difference.tolerance_needed);
    message +=
        fmt::format("If that is rounding, as in a parallel sum, --tolerance {:g} would do.\n", tolerance);
  }
  Words ways;
  if (const std::string pattern = pattern_for(difference.line); !pattern.empty())
    ways.push_back(fmt::format(R"("ignore": [{}])", pattern));
  const std::string stream = difference.where.substr(0, difference.where.find(' '));
  ways.push_back(matches_any(stream, "stdout stderr") ? fmt::format(R"("{}": false)", stream)
                                                      : R"("files": ["those that count"])");
  return message + "If it is no result, leave it out in autobuild.json:\n    \"verify\": {" +
         join(ways, "}\nor  \"verify\": {") + "}";
}

}  // namespace autobuild
