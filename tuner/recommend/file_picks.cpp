#include "tuner/recommend/file_picks.hpp"

#include "measure/profiling/function_code.hpp"
#include "tuner/recommend/file_forecast.hpp"
#include "tuner/search/file_options.hpp"
#include "tuner/trials/local_executor.hpp"

namespace autobuild {
namespace {

// For each file, the share of each of its hot functions.
using FunctionShares = std::map<std::string, std::map<std::string, double>>;

FunctionShares hot_functions_by_file(const HotSources& hot, const HotFiles& hot_files, const fs::path& tree) {
  constexpr double least_function_share = 0.01;
  // Without hot files, one file does nearly all of the work, and gets the flags of the whole project.
  const double least_file_share = hot_files.empty() ? 0.5 : 0;
  FunctionShares files;
  for (const auto& [source, share] : hot.shares) {
    const std::string file = source.lexically_relative(tree);
    if (share <= least_file_share || !(hot_files.empty() || hot_files.contains(file))) continue;
    for (const auto& [name, own] : hot.functions.at(source)) {
      if (own >= least_function_share) files[file][name] = own;
    }
  }
  return files;
}

// The best two outlines of each compiler, the best first. With LTO a file has no code of its own, and PGO
// would need a run.
std::vector<Configuration> outlines_to_compile(std::vector<Pick> outlines, const SearchSpace& search_space) {
  std::ranges::stable_sort(outlines, std::greater(), &Pick::predicted);
  std::vector<Configuration> chosen;
  for (const Pick& pick : outlines) {
    const Configuration& each = pick.configuration;
    if (!each.has("lto") && !each.needs_profile() && each.variants().empty() &&
        !search_space.is_outdated(each.toolchain) &&
        std::ranges::count(chosen, each.toolchain, &Configuration::toolchain) < 2)
      chosen.push_back(each);
  }
  return chosen;
}

// Each gives the hot files one outline, and leaves the others with the best. So a build shows whether those
// files can be linked with the rest.
std::set<Configuration> mixes_of(const std::vector<Configuration>& outlines,
                                 const SearchSpace& search_space) {
  std::set<Configuration> mixes;
  for (const Configuration& wanted : outlines) {
    Configuration mix = search_space.hot_files.empty() ? wanted : outlines.front();
    for (const auto& [file, share] : search_space.hot_files)
      mix = with_file_as(search_space.spaces, mix, file, wanted);
    mixes.insert(mix);
  }
  return mixes;
}

Words flags_of_file(const SupportedFlags& supported, const Configuration& own, const std::string& file) {
  const Flags flags = supported.spell(own);
  if (flags.files.contains(file)) return flags.files.at(file);
  const auto of_language = flags.compile.find(language_of_file(file).value_or(Language::c));
  return (of_language != flags.compile.end() ? of_language : flags.compile.begin())->second;
}

}  // namespace

std::vector<FilePick> pick_for_files(const PreparedProject& project, const Profile& profile,
                                     SearchSpace& search_space, const std::vector<Pick>& outlines,
                                     const CodeModel& model, Observer& observer) {
  Workspace& workspace = *project.workspace;
  const HotSources& hot = profile.hot_sources;
  const FunctionShares files = hot_functions_by_file(hot, search_space.hot_files, workspace.tree());
  if (files.empty()) return {};
  std::set<std::string> names;
  for (const auto& [file, functions] : files) {
    for (const auto& [name, share] : functions) names.insert(name);
  }
  const auto code_in = [&](const std::string& slot) {
    return code_of_functions(names, hot.binaries, workspace, slot);
  };
  gather_own_remarks(project, hot.parts().sources);
  std::map<std::string, CodeFeatures> own_code = code_in(baseline_slot);

  const Budget unlimited(Seconds(1e9));
  LocalExecutor executor(project, search_space, unlimited, observer, profile);
  executor.build_only(parts_worth_building(project, hot));
  executor.keep_remarks();
  TrialExecutor::Entries mixes;
  for (const Configuration& mix : mixes_of(outlines_to_compile(outlines, search_space), search_space))
    mixes.emplace(mixes.size() + 1, mix);
  std::map<std::string, FilePick> best;
  for (const auto& [id, outcome] : executor.build(mixes, unlimited.left())) {
    if (!outcome.failure.empty()) continue;
    std::map<std::string, CodeFeatures> code = code_in(trial_name(id));
    for (const auto& [file, functions] : files) {
      const Configuration own = as_compiled(mixes.at(id), file);
      const auto outline = std::ranges::find(outlines, outline_of(own), &Pick::configuration);
      if (outline == outlines.end()) continue;
      std::map<std::string, CodeChange> changes;
      for (const auto& [name, share] : functions)
        changes[name] = code_change({name, share, own_code[name]}, code[name]);
      const auto [gain, interval, reason] = forecast_file(model, outline->predicted, changes);
      const double share = hot.shares.at(workspace.tree() / file);
      FilePick& pick =
          best.try_emplace(
                  file,
                  FilePick{.file = file,
                           .share = share,
                           .reason = "None of the candidates that were compiled is expected to be faster."})
              .first->second;
      if (gain > pick.gain)
        pick = {file, share,    own,   flags_of_file(search_space.usable.at(own.toolchain), own, file),
                gain, interval, reason};
    }
  }
  std::vector<FilePick> picks;
  picks.reserve(best.size());
  for (const auto& [file, pick] : best) picks.push_back(pick);
  std::ranges::stable_sort(picks, std::greater(), &FilePick::share);
  return picks;
}

}  // namespace autobuild
