#include "measure/verify/reference.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "measure/verify/text/line_reader.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr std::string_view file_prefix = "files/";

bool covers(const std::string& pattern, const std::string& path) {
  return is_within(path, pattern) ||
         fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

std::string path_of(const std::string& name) {
  return name.starts_with(file_prefix) ? name.substr(file_prefix.size()) : name;
}

std::string shown(const std::string& name) { return printable(path_of(name)); }

// A temporary file counts as output only if every run of the baseline leaves one of that name.
bool is_temporary(const std::string& name) {
  const fs::path path = path_of(name);
  return path.is_absolute() && (is_within(path, "/tmp") || is_within(path, "/var/tmp") ||
                                is_within(path, fs::weakly_canonical(fs::temp_directory_path())));
}

// The names that only `first` has, sorted so that names which differ only in their figures are neighbours.
template <class Items>
Words names_missing_from(const Items& first, const Items& second) {
  Words names;
  for (const auto& [name, item] : first) {
    if (!second.contains(name)) names.push_back(name);
  }
  std::ranges::stable_sort(names, {}, [](std::string name) {
    std::erase_if(name = parse_line(name).shape, [](unsigned char c) { return std::isdigit(c) != 0; });
    return name;
  });
  return names;
}

}  // namespace

Reference::Reference(VerifySettings settings, std::optional<Pattern> metric, fs::path folder)
    : settings_(std::move(settings)), metric_(std::move(metric)), folder_(std::move(folder)) {
  remove_tree(folder_);
}

Reference::Items Reference::select(const Outputs& outputs) const {
  Items items;
  if (settings_.output) items["stdout"].file = outputs.output;
  if (settings_.errors) items["stderr"].file = outputs.errors;
  for (const auto& [path, file] : outputs.files) {
    const auto names_it = [&, &path = path](const std::string& pattern) { return covers(pattern, path); };
    if (!settings_.files || std::ranges::any_of(*settings_.files, names_it))
      items[std::string(file_prefix) + path].file = file;
  }
  for (auto& [name, item] : items) item = {item.file, Hasher().add_file(item.file).digest(), name};
  return items;
}

Reference::Items Reference::keep(const Outputs& outputs, const std::string& label) {
  Items items = select(outputs);
  remove_tree(folder_ / label);
  for (auto& [name, item] : items) {
    if (!runs_.empty() && runs_[0].contains(name) && runs_[0].at(name).hash == item.hash) {
      item = runs_[0].at(name);
      continue;
    }
    fs::create_directories((folder_ / label / name).parent_path());
    fs::rename(item.file, folder_ / label / name);
    item.file = folder_ / label / name;
  }
  return items;
}

// Renames each file to the name of its partner in the expected run. While the masks are being learned
// (`by_order`), files with different names are paired in order. After that, a name must fit a mask.
Reference::Items Reference::with_expected_names(Items items, bool by_order) const {
  Words strangers = names_missing_from(items, runs_[0]);
  const Words wanted = names_missing_from(runs_[0], items);
  if (by_order && strangers.size() != wanted.size()) return items;
  for (const std::string& name : wanted) {
    const auto partner = std::ranges::find_if(strangers, [&](const std::string& stranger) {
      return by_order ||
             (name_masks_.contains(name) && tolerance_needed(name, stranger, {}, &name_masks_.at(name)) == 0);
    });
    if (partner == strangers.end()) continue;
    items[name] = items.at(*partner);
    items.erase(*partner);
    strangers.erase(partner);
  }
  return items;
}

void Reference::add_run(const Outputs& outputs) {
  for (const std::string& pattern : runs_.empty() ? settings_.files.value_or(Words()) : Words()) {
    if (std::ranges::none_of(outputs.files, [&](const auto& file) { return covers(pattern, file.first); })) {
      throw UsageError(fmt::format("autobuild.json: \"verify.files\" names {}, which the run did not write",
                                   printable(pattern)));
    }
  }
  runs_.push_back(keep(outputs, std::to_string(runs_.size())));
  for (const auto& [name, item] : runs_[0]) masks_.try_emplace(name);
}

bool Reference::add_experiment(Experiment experiment, const Outputs& outputs,
                               const ExperimentRecord& record) {
  const Items items = keep(outputs, fmt::format("experiment-{}", static_cast<int>(experiment)));
  experiments_[experiment] = {with_expected_names(items, true), record};
  return !std::ranges::equal(items, runs_[0],
                             [](const auto& a, const auto& b) { return a.second.file == b.second.file; });
}

bool Reference::runs_are_equal() const {
  return std::ranges::all_of(runs_, [&](const Items& run) {
    return std::ranges::equal(run, runs_[0],
                              [](const auto& a, const auto& b) { return a.second.file == b.second.file; });
  });
}

void Reference::learn_name(const std::string& name, const Processes& processes) {
  const std::string& fast = experiments_.at(Experiment::fast).first.at(name).name;
  const std::string& control = experiments_.at(Experiment::control).first.at(name).name;
  if (fast == control) return;
  // The expected name stands in for the slow experiment's, so that only the date, the host and the process id
  // can be masked.
  const LineMask mask = weigh_evidence({name, {}, name, fast, control}, processes).mask;
  if (!mask.tokens.empty()) name_masks_[name] = mask;
}

Reference::Signs Reference::learn_from_experiments() {
  Signs signs;
  std::map<std::string, OutputEvidence> evidence;
  const auto version = [&](Experiment experiment, const std::string& name) -> std::optional<fs::path> {
    const auto run = experiments_.find(experiment);
    if (run == experiments_.end() || !run->second.first.contains(name)) return std::nullopt;
    return run->second.first.at(name).file;
  };
  for (const auto& [name, expected] : runs_[0]) {
    const auto fast = version(Experiment::fast, name);
    const auto control = version(Experiment::control, name);
    if (!fast || !control) continue;
    const Processes processes{experiments_.at(Experiment::fast).second.processes,
                              experiments_.at(Experiment::control).second.processes};
    learn_name(name, processes);
    OutputVersions output{expected.file, {},       version(Experiment::slow, name),
                          *fast,         *control, version(Experiment::mirror, name)};
    if (output.fast == expected.file && output.control == expected.file &&
        output.slow.value_or(*fast) == expected.file && output.mirror.value_or(*fast) == expected.file)
      continue;
    if (is_binary(expected.file)) {
      signs.of_randomness = true;
      continue;
    }
    for (const Items& run : runs_) {
      const Items items = with_expected_names(run, true);
      if (items.contains(name) && items.at(name).file != expected.file)
        output.repeats.push_back(items.at(name).file);
    }
    const OutputEvidence& found = evidence[name] = weigh_output(output, processes, settings_.ignore);
    signs = {signs.of_time_limit || found.shows_time_limit, signs.of_randomness || found.shows_randomness};
  }
  for (const auto& [name, found] : evidence) {
    Masks& masks = masks_.at(name);
    for (const auto& [line, mask] : found.masks) masks.add(line, mask);
    for (const std::string& line : found.extra_lines) masks.allow_extra(line);
    if (signs.of_time_limit) continue;
    for (const auto& [line, mask] : found.reports) masks.add_report(line, mask);
    for (const auto& [line, mask] : found.zeros) masks.add(line, mask);
  }
  // With one plain run, only the experiments can show that a temporary file has another name in each run.
  if (runs_.size() == 1 && experiments_.contains(Experiment::fast)) {
    const Items& fast = experiments_.at(Experiment::fast).first;
    std::erase_if(runs_[0], [&](const auto& item) {
      return is_temporary(item.first) &&
             (!fast.contains(item.first) || fast.at(item.first).name != item.first);
    });
  }
  experiments_.clear();
  return signs;
}

void Reference::learn_from_build(const BuildBanner& banner) {
  constexpr size_t lines_of_prose = 100000;
  for (const auto& [name, expected] : runs_[0]) {
    if (is_binary(expected.file)) continue;
    const bool reads_metric = metric_ && !name.starts_with(file_prefix);
    LineReader reader(expected.file, settings_.ignore);
    for (size_t line = 0; reader.next() && (reads_metric || line < lines_of_prose); ++line) {
      if (reads_metric) masks_.at(name).add(line, metric_mask(reader.line(), *metric_));
      if (line < lines_of_prose) masks_.at(name).add(line, banner.mask_of(reader.line()));
    }
  }
}

Disagreements Reference::disagreements(const Outputs* later) const {
  Disagreements found(settings_);
  std::vector<Items> runs = runs_;
  if (later != nullptr) runs.push_back(select(*later));
  for (const Items& run : runs) {
    const Items items = with_expected_names(run, false);
    for (const std::string& name : names_missing_from(items, runs_[0])) {
      if (!is_temporary(name)) found.add_irregular_file(path_of(name));
    }
    for (const auto& [name, expected] : runs_[0]) {
      if (!items.contains(name)) {
        if (!is_temporary(name)) found.add_irregular_file(path_of(name));
      } else if (items.at(name).hash != expected.hash) {
        found.compare(path_of(name), expected.file, items.at(name).file, masks_.at(name));
      }
    }
  }
  return found;
}

std::string Reference::describe(const Disagreements& disagreements) const {
  Words files;
  for (const auto& [name, item] : runs_[0]) {
    if (!name.starts_with(file_prefix)) continue;
    std::string pattern = name;
    if (name_masks_.contains(name)) {
      const Tokens tokens = tokens_of(name);
      for (auto at = name_masks_.at(name).tokens.rbegin(); at != name_masks_.at(name).tokens.rend(); ++at)
        pattern.replace(tokens[*at].text.data() - name.data(), tokens[*at].text.size(), "*");
    }
    files.push_back(path_of(pattern));
  }
  return disagreements.message(files);
}

// One example for each kind of masked line.
Words Reference::examples_of(const std::string& name) const {
  constexpr size_t most_examples = 200;
  Words examples;
  if (name_masks_.contains(name))
    examples.push_back("the name " + show_mask(name, name_masks_.at(name)).substr(file_prefix.size()));
  const Masks& masks = masks_.at(name);
  std::set<std::pair<std::string, LineMask>> kinds;
  LineReader reader(runs_[0].at(name).file, settings_.ignore);
  for (size_t line = 0; !masks.empty() && kinds.size() < most_examples && reader.next(); ++line) {
    const LineMask* mask = masks.of(line);
    if (mask != nullptr && kinds.emplace(parse_line(reader.line()).shape, *mask).second)
      examples.push_back(shown(name) + ": " + show_mask(reader.line(), *mask));
  }
  return examples;
}

Coverage Reference::settle() {
  if (const Disagreements found = disagreements(); !found.empty()) throw Failure(describe(found));
  for (size_t run = 1; run < runs_.size(); ++run) {
    for (const std::string& name : names_missing_from(runs_[0], with_expected_names(runs_[run], false)))
      runs_[0].erase(name);
  }
  Coverage coverage{.tolerance = settings_.tolerance};
  for (const auto& [name, expected] : runs_[0]) {
    append(coverage.masked, examples_of(name));
    if (holds_results(expected.file, settings_, masks_.at(name))) coverage.compared.push_back(shown(name));
  }
  coverage.verified = !coverage.compared.empty();
  runs_.resize(1);
  for (const fs::path& folder : list_folder(folder_)) {
    if (folder.filename() != "0") remove_tree(folder);
  }
  return coverage;
}

std::optional<Difference> Reference::compare(const Outputs& outputs) const {
  const Items items = with_expected_names(select(outputs), false);
  std::optional<Difference> first;
  for (const auto& [name, item] : items) {
    if (!runs_[0].contains(name) && !is_temporary(name))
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

std::optional<Difference> Reference::compare_start(const Outputs& outputs) const {
  for (const auto& [name, stream] : {std::pair("stdout", outputs.output), {"stderr", outputs.errors}}) {
    const auto expected = runs_[0].find(name);
    if (expected == runs_[0].end() || is_binary(expected->second.file)) continue;
    fs::resize_file(stream, read_file(stream).rfind('\n') + 1);
    if (auto difference = compare_files(expected->second.file, stream, settings_, masks_.at(name), true)) {
      difference->where = std::string(name) + " " + difference->where;
      return difference;
    }
  }
  return std::nullopt;
}

}  // namespace autobuild
