#include "lock/check.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compilers/options/toolchain_space.hpp"
#include "lock/lock_upgrade.hpp"
#include "measure/progress/part_runner.hpp"
#include "measure/run/project_tests.hpp"
#include "measure/timing/interleaved_confirmation.hpp"
#include "measure/timing/regression_test.hpp"
#include "measure/verify/text/line_reader.hpp"
#include "project/project_lock.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

using Found = CheckResult::Outcome;

constexpr const char* locked_slot = "locked";
constexpr TrialId locked_build = 1;

// The type of the processor that runs the workload. With a launcher, it may be another machine's.
std::string workload_type(const std::vector<LockEntry>& entries, const fs::path& root) {
  std::string own = this_processor().type();
  auto entry = std::ranges::find(entries, own, &LockEntry::type);
  if (entry == entries.end()) entry = entries.begin();
  if (entry == entries.end() || entry->settings.launcher.empty()) return own;
  const Settings settings = resolve(entry->settings, {});
  const Workload workload{.launcher = settings.launcher, .directory = root, .environment = settings.env};
  return processor_of(workload, state_folder(root) / "processor").type();
}

void warn_of_other_settings(const Settings& written, const Settings& locked, const Notify& warn) {
  const Json ours = written;
  const Json theirs = locked;
  Words keys;
  for (const auto& [pointer, value] : Json(ours.flatten()).get<std::map<std::string, Json>>()) {
    const Json::json_pointer place(pointer);
    const std::string key = split(pointer, "/").front();
    const bool same = theirs.contains(place) && theirs[place] == ours[place];
    if (!same && !matches_any(key, "budget origin") && !is_among(key, keys)) keys.push_back(key);
  }
  if (keys.empty()) return;
  warn(
      fmt::format("{} differs from the lock in \"{}\", and this check goes by the lock; `autobuild tune` "
                  "renews it",
                  settings_file, join(keys, "\", \"")));
}

// The lock's flags silence warnings about functions that no longer match their PGO data. This turns them back
// on.
Recipe telling_of_mismatches(Recipe recipe) {
  const auto unmute = [](Words& flags) {
    std::erase(flags, "-Wno-backend-plugin");
    std::ranges::replace(flags, "-Wno-coverage-mismatch", "-Wno-error=coverage-mismatch");
  };
  for (auto& [language, flags] : recipe.flags.compile) unmute(flags);
  for (auto& [file, flags] : recipe.flags.files) unmute(flags);
  for (auto& [file, flags] : recipe.flags.second.files) unmute(flags);
  return recipe;
}

bool mentions_mismatch(const fs::path& log) {
  static const Pattern mismatch(R"(\[-Wcoverage-mismatch\]|\(hash mismatch\)|possibly stale\) profile)");
  for (LineReader reader(log); reader.next();) {
    if (mismatch.found_in(reader.line())) return true;
  }
  return false;
}

class Checker {
 public:
  Checker(const ProjectOptions& options, CheckResult& result, Observer& observer, Notify warn)
      : entry_(*result.entry),
        result_(result),
        observer_(observer),
        warn_(std::move(warn)),
        budget_(options.settings.budget),
        recipe_(recipe_of(entry_, options.root)),
        project_(prepare(
            options, {.budget = &budget_, .finds_part = true, .logs = state_folder(options.root) / "check"},
            observer)) {}

  Found run(uint64_t seed) {
    const Baseline& baseline = project_.baseline;
    const Platform* platform = platform_of(project_.settings, entry_.winner->values);
    if (platform != nullptr && !platform->missing.empty()) {
      result_.reason =
          fmt::format("this machine lacks the platform {}: {}", printable(platform->name), platform->missing);
      return Found::build_failed;
    }
    std::optional<Toolchain> toolchain;
    if (platform == nullptr || !platform->is_foreign())
      toolchain = find_toolchain(*entry_.winner, baseline.installed, warn_);
    find_second_toolchain(recipe_, *entry_.winner, baseline.installed, warn_);
    if (baseline.processor.accelerators != entry_.processor.accelerators && platform != nullptr)
      warn_("this machine has other accelerators than the one that made the lock");
    const VerifiedRunner& verified_runner = project_.verified.value();
    result_.coverage = verified_runner.coverage();
    result_.reason = toolchain ? noticeable_option(baseline, *toolchain) : "";
    const Found found = !result_.reason.empty() ? Found::wrong_output
                        : build(toolchain ? &*toolchain : nullptr, baseline) ? measure(verified_runner, seed)
                                                                             : Found::build_failed;
    project_.workspace->empty(false);
    return found;
  }

 private:
  // Looks for an option in the lock that is no longer harmless. The sources may have changed since the
  // tuning, and may now read errno, for example.
  std::string noticeable_option(const Baseline& baseline, const Toolchain& toolchain) const {
    const Effects harmless = baseline.semantics.harmless_effects(entry_.settings);
    for (const Choice& choice : entry_.winner->configuration.choices()) {
      const OptionRow* row = find_row(choice.option, choice.value);
      if (row != nullptr && !std::ranges::includes(harmless, row->effects) &&
          !is_allowed(*row, {toolchain, {}, baseline.languages, {}}, entry_.settings.allowed_flags))
        return "the lock has " + printable(describe(choice)) + ", which the program can now notice";
    }
    return "";
  }

  bool build(const Toolchain* toolchain, const Baseline& baseline) {
    const Winner& winner = *entry_.winner;
    const fs::path log = project_.workspace->log(locked_slot);
    fs::remove(log);
    observer_.activity("building " + printable(describe(winner.configuration)));
    // The limit is generous, so that a busy machine does not make the lock look broken.
    const Seconds patience = std::max(budget_.left(), 30 * (baseline.costs.configure + baseline.costs.build));
    const BuildResult built = project_.builder
                                  ->build({{locked_slot, toolchain, telling_of_mismatches(recipe_), log,
                                            patience, winner.conventions, winner.values}},
                                          now() + patience)
                                  .front();
    if (!built.failure.empty()) {
      result_.reason = fmt::format("`{}` {}\n{}", printable(built.command), built.failure, tail_of(log));
      return false;
    }
    observer_.step("build", printable(describe(winner.configuration)));
    // In a project of several programs, some functions never matched the PGO data, so unchanged sources get
    // no warning.
    if (!winner.profile.empty() && winner.profiled != baseline.identity && mentions_mismatch(log))
      warn_(
          "the profile is stale: some functions have changed since it was made; `autobuild tune` refreshes "
          "it");
    return true;
  }

  bool passed(const Outcome& outcome) {
    if (outcome.status != TrialStatus::ok)
      result_.reason = fmt::format("{}: {}", name_of(outcome.status), outcome.reason);
    return outcome.status == TrialStatus::ok;
  }

  static std::string slot_of(TrialId id) { return id == locked_build ? locked_slot : baseline_slot; }

  std::vector<Turn> turns_of(const TrialIds& ids) const {
    std::vector<Turn> turns;
    turns.reserve(ids.size());
    for (const TrialId id : ids)
      turns.push_back({.slot = slot_of(id), .length = id == locked_build ? 1 : entry_.speedup.estimate});
    return turns;
  }

  Cost cost_of(const std::optional<Outcome>& outcome) {
    return passed(outcome.value_or(passes_no_point())) ? Cost(outcome.value().cost) : std::nullopt;
  }

  template <class Outcomes>
  std::optional<std::vector<Cost>> costs_of(const std::optional<Outcomes>& outcomes) {
    if (!outcomes) return std::nullopt;
    std::vector<Cost> costs;
    costs.reserve(outcomes->size());
    for (const auto& outcome : *outcomes) costs.push_back(cost_of(outcome));
    return costs;
  }

  std::optional<Confirmation> time_pairs(const VerifiedRunner& verified_runner, uint64_t seed) {
    observer_.activity("timing pairs of runs");
    const Measure measure{
        [&](TrialId id) {
          return cost_of(id == locked_build ? verified_runner.run(locked_slot, entry_.winner->values)
                                            : verified_runner.run_baseline());
        },
        [&](const TrialIds& ids) { return costs_of(verified_runner.run_interleaved(turns_of(ids))); }};
    return retest_gain(measure, locked_build, entry_.speedup, seed,
                       [&](int pairs) { return budget_.left() > 2.2 * pairs * verified_runner.run_cost(); });
  }

  Measure measure_part(const PartRunner& runner) {
    return {[this, &runner](TrialId id) { return cost_of(runner.run_part(slot_of(id))); },
            [this, &runner](const TrialIds& ids) { return costs_of(runner.run_parts(turns_of(ids))); }};
  }

  ConfirmationTime confirmation_time() const {
    return {[this] { return budget_.left(); }, project_.baseline.costs.part, project_.baseline.costs.run};
  }

  std::optional<Confirmation> time_whole_pairs(uint64_t seed) {
    observer_.activity("timing pairs of the whole job and of its first part");
    PartRunner runner(project_);
    const Measure run_whole{[&](TrialId id) { return cost_of(runner.run_whole(slot_of(id))); },
                            [&](const TrialIds& ids) { return costs_of(runner.run_wholes(turns_of(ids))); }};
    return confirm_interleaved_job({measure_part(runner), run_whole,
                                    [&] { return runner.passes_points(locked_slot); }, confirmation_time()},
                                   locked_build, seed);
  }

  std::optional<Confirmation> time_long_job(uint64_t seed) {
    PartRunner runner(project_);
    const auto run_whole = [&](TrialId id) {
      observer_.activity("timing the whole job");
      const Outcome outcome = runner.run_whole(slot_of(id));
      return passed(outcome) ? outcome.whole : std::nullopt;
    };
    return confirm_long_job({measure_part(runner).alone, run_whole, [&] { return runner.earlier_runs(); },
                             [] { return false; }, confirmation_time()},
                            locked_build, seed);
  }

  Found measure(const VerifiedRunner& verified_runner, uint64_t seed) {
    result_.reason = ProjectTests(project_, observer_).failure_of(locked_slot, entry_.winner->values);
    if (!result_.reason.empty()) return Found::wrong_output;
    result_.timing = confirms_in_whole_pairs(project_) ? time_whole_pairs(seed)
                     : project_.baseline.costs.is_long ? time_long_job(seed)
                                                       : time_pairs(verified_runner, seed);
    if (!result_.timing) return Found::wrong_output;
    if (gain_is_gone(*result_.timing, entry_.speedup)) return Found::gone;
    if (!result_.timing->confirmed) return Found::unproven;
    if (std::pow(result_.timing->speedup.high, 2) < entry_.speedup.low)
      warn_("the gain is less than half of what it was; `autobuild tune` may find a better build");
    return Found::holds;
  }

  const LockEntry& entry_;
  CheckResult& result_;
  Observer& observer_;
  Notify warn_;
  Budget budget_;
  Recipe recipe_;
  const PreparedProject project_;
};

}  // namespace

CheckResult check(const CheckOptions& options, Observer& observer) {
  const Seconds started = now();
  ProjectOptions project = options.project;
  const std::vector<LockEntry> entries = read_lock(project.root);
  CheckResult result{.type = lock_key(workload_type(entries, project.root), project.variant)};
  const Notify warn = [&](const std::string& text) { result.warnings.push_back(text); };
  const auto entry = std::ranges::find(entries, result.type, &LockEntry::type);
  if (entry == entries.end()) {
    warn(no_entry_for(result.type, entries) + "; `autobuild tune` here adds one");
    return result;
  }
  result.entry = *entry;
  make_safe(*result.entry, project.root, warn);
  result.outcome = Found::no_gain;
  if (!result.entry->winner) return result;

  warn_of_other_settings(project.settings, entry->settings, warn);
  project.settings = entry->settings;
  project.settings.budget = options.budget.value_or(entry->settings.budget);
  project.unverified = !entry->verified;
  const ProjectLock busy(project.root);
  result.outcome = Checker(project, result, observer, warn).run(options.seed);
  result.elapsed = now() - started;
  return result;
}

}  // namespace autobuild
