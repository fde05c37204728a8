#include "tuner/profiling.hpp"

#include <fmt/core.h>

#include "compilers/option_table.hpp"
#include "compilers/wrapper/command_line.hpp"
#include "features/extraction.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

BuildSummary summarise(const Builder& builder) {
  const Conventions& usual = builder.conventions();
  BuildSummary summary{
      .level = level_number(usual.level), .sets_target = !usual.arch.empty(), .family = usual.family};
  for (const BuildStep& unit : units_of(builder.baseline_steps())) {
    ++summary.units[unit.language];
    summary.uses_lto = summary.uses_lto || unit.lto;
    summary.uses_openmp = summary.uses_openmp || unit.openmp;
  }
  return summary;
}

void count_with_hardware(Session& session, const Baseline& baseline, const ProfileOptions& options,
                         Profile& profile) {
  const auto runner = [&](double slowdown) -> PrefixedRun {
    return [&, slowdown](const Words& prefix) {
      return session.run(baseline_slot, slowdown * (baseline.costs.run + Seconds(1)), prefix);
    };
  };
  const CounterSupport support = probe_counters(session.workload(), session.scratch("counters"));
  const int runs = static_cast<int>(std::clamp(options.allowance / baseline.costs.run / 3, 2.0, 8.0));
  EventCounts counts =
      support.works ? count_events(runner(4), session.scratch("counters"), runs) : EventCounts();
  const bool simulated = counts.empty();
  if (simulated)
    profile.missing["papi"] = support.works ? "no event could be counted for this program" : support.reason;
  if (simulated && options.simulate) counts = simulate_events(runner(200), session.scratch("counters"));
  if (counts.empty()) return;
  add_counter_features(profile.features, counts, baseline.run.usage.cpu_time(), simulated);
  profile.sources.emplace_back(simulated ? "cachegrind" : "papi");
}

// Gives the reason if it could not.
std::string count_with_llvm(Session& session, const Baseline& baseline, Seconds allowance, Profile& profile) {
  if (is_foreign(session.settings(), {})) return "Clang does not build this platform";
  const auto toolchain = std::ranges::find_if(baseline.installed, [&](const Toolchain& each) {
    return each.family == Family::clang && each.major == plugin_llvm_version() &&
           std::ranges::all_of(baseline.languages,
                               [&](Language language) { return each.compiles(language); });
  });
  if (toolchain == baseline.installed.end()) {
    return fmt::format("needs {} {}",
                       baseline.languages.contains(Language::fortran) ? "Clang and Flang" : "Clang",
                       plugin_llvm_version());
  }
  const Costs& costs = baseline.costs;
  if (costs.configure + costs.build + 2 * costs.run > allowance) return "would take too much of the budget";

  const std::string slot = "profile";
  const Seconds deadline = now() + 1.5 * allowance;
  Recipe recipe{.flags = {.replaces = std::string(always_replaced)}};
  for (const Language language : all_languages) recipe.flags.compile[language] = counting_flags();
  fs::remove(session.log(slot));
  const BuildResult build = session.build({{slot, &*toolchain, recipe, session.log(slot)}}, deadline).front();
  if (!build.failure.empty()) {
    session.workspace().activate(baseline_slot);
    return fmt::format("the build with {} {}; see {}", toolchain->name(), build.failure,
                       fs::proximate(session.log(slot)).string());
  }
  const fs::path folder = session.scratch("execution");
  reset_folder(folder);
  Words prefix{"env"};
  for (const auto& [name, value] : counting_environment(folder)) prefix.push_back(name + "=" + value);
  const RunResult run = session.run(slot, std::min(deadline - now(), 30 * costs.run + Seconds(3)), prefix);
  session.workspace().activate(baseline_slot);
  session.workspace().discard(slot);
  if (!run.exit.ok()) return "the instrumented run " + run.exit.describe();
  const ExecutionCounts counts = read_execution_counts(folder);
  if (counts.totals.empty()) return "the run left no counts; does it run what the build makes?";
  add_llvm_features(profile.features, counts);
  add_contrast_features(profile.features, counts, baseline.run.usage.cpu_time(), run.usage.cpu_time());
  profile.functions = counts.functions;
  for (HotFunction& function : profile.functions) {
    if (is_within(function.file, session.workspace().tree()))
      function.file = fs::path(function.file).lexically_relative(session.workspace().tree());
  }
  return "";
}

// Gives the reason if it could not.
std::string sample(Session& session, const Baseline& baseline, Seconds allowance, Profile& profile) {
  constexpr int fewest_samples = 5;
  if (4 * baseline.costs.run > allowance) return "would take too much of the budget";
  const auto run = [&](const Words& prefix) {
    return session.run(baseline_slot, 4 * (baseline.costs.run + Seconds(1)), prefix);
  };
  const fs::path scratch = session.scratch("sampling");
  const Samples samples = sample_run(run, scratch);
  const fs::path tree = fs::canonical(session.workspace().tree());
  double all = 0;
  double own = 0;
  std::map<int, fs::path> own_by_hits;
  for (const auto& [binary, hits] : samples) {
    all += total_of(hits);
    if (!is_within(binary, tree)) continue;
    own += total_of(hits);
    own_by_hits[total_of(hits)] = binary;
  }
  if (all < fewest_samples) return "the run is too short, or linked statically";
  std::vector<HotLoop> loops;
  if (own > 0) {
    const fs::path& hottest = own_by_hits.rbegin()->second;
    loops = analyse_hot_loops(hottest, samples.at(hottest), scratch);
  }
  add_sample_features(profile.features, 1 - own / all, loops);
  return "";
}

}  // namespace

Profile profile_program(Session& session, const Baseline& baseline, const ProfileOptions& options) {
  session.observer().activity("profiling");
  Profile profile;
  add_build_features(profile.features, summarise(session.builder()));
  add_kernel_features(profile.features, baseline.run);
  count_with_hardware(session, baseline, options, profile);
  const auto note = [&](const std::string& source, const std::string& reason) {
    if (reason.empty()) {
      profile.sources.push_back(source);
    } else {
      profile.missing[source] = reason;
    }
  };
  note("llvm", count_with_llvm(session, baseline, options.allowance, profile));
  profile.sources.emplace_back("kernel");
  note("samples", sample(session, baseline, options.allowance, profile));
  session.observer().step("profile",
                          fmt::format("{} from {}", counted(profile.features.values.size(), "feature"),
                                      join(profile.sources, ", ")));
  for (const auto& [source, reason] : profile.missing)
    session.observer().note(fmt::format("without {}: {}", source, reason));
  return profile;
}

}  // namespace autobuild
