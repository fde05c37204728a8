#include "tuner/workshop.hpp"

#include <fmt/core.h>

#include "compilers/wrapper/rewrite.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tuner/verification/line_reader.hpp"

namespace autobuild {
namespace {

// The line of a build log that best says what went wrong.
std::string first_error(const fs::path& log) {
  static const Pattern error(R"((?i)\berror\b:|undefined reference|cannot find|fatal|CMake Error)");
  std::string first;  // of the last command
  for (LineReader reader(log); reader.next();) {
    if (reader.line().starts_with("$ ")) first.clear();
    if (first.empty() && error.found_in(reader.line())) first = ": " + printable(trim(reader.line()), 160);
  }
  return first;
}

bool has_threads(const Session& session, const Baseline& baseline) {
  const RunResult& run = baseline.run;
  return std::ranges::any_of(session.builder().baseline_steps(),
                             [](const BuildStep& step) { return step.threads && !step.probe; }) ||
         run.usage.user > 1.2 * run.ranks * run.time;
}

// Turns what the instrumented run left into a profile, and gives what went wrong.
std::string finish_profile(const Toolchain& toolchain, const fs::path& raw, const fs::path& profile) {
  Words files;
  for (const fs::path& file : list_folder(raw)) {
    if (matches_any(file.extension().string(), ".gcda .profraw") && fs::file_size(file) > 0)
      files.push_back(file);
  }
  if (files.empty()) return "the run left no profile, as when a program ends with _exit or a signal";
  if (toolchain.family == Family::clang) {
    Words merge{toolchain.profdata, "merge", "-o", raw / merged_profile};
    append(merge, files);
    if (const Captured result = capture({.argv = merge}); !result.exit.ok())
      return "llvm-profdata failed: " + printable(result.text);
    for (const std::string& file : files) fs::remove(file);
  }
  fs::rename(raw, profile);
  return "";
}

}  // namespace

std::string trial_name(Entrant entrant) { return fmt::format("trial-{:02}", entrant); }

Workshop::Workshop(Session& session, const Baseline& baseline, Toolbox& toolbox, Verifier& verifier,
                   const Budget& budget)
    : session_(session), baseline_(baseline), toolbox_(toolbox), verifier_(verifier), budget_(budget) {}

fs::path Workshop::profile_of(const Configuration& configuration) const {
  return session_.workspace().profiles() / hash_of(describe(training_configuration(configuration)));
}

Recipe Workshop::recipe_of(const Configuration& configuration) const {
  Recipe recipe{.flags = toolbox_.usable.at(configuration.toolchain).spell(configuration)};
  for (const Language language : baseline_.languages)
    append(recipe.flags.compile[language], session_.settings().always_flags);
  std::erase_if(recipe.flags.compile,
                [&](const auto& entry) { return !baseline_.languages.contains(entry.first); });
  if (configuration.has("pgo")) {
    recipe.profile_mode = ProfileMode::use;
    recipe.profile = profile_of(configuration);
  }
  return recipe;
}

BuildOutcome Workshop::compile(const Order& order, const Recipe& recipe) {
  const Seconds hung = 30 * (baseline_.costs.configure + baseline_.costs.build) + Seconds(60);
  const Seconds left = order.deadline - now();
  const std::string& name = order.configuration.toolchain;
  const BuildResult result = session_.build(order.slot, toolbox_.usable.at(name).toolchain, recipe,
                                            order.slot, std::min(hung, left));
  configure_failed_ = result.configure_failed;
  if (result.failure.empty()) {
    build_times_[name].push_back(result.building.count());
    return {.identity = result.identity, .elapsed = result.building};
  }
  return {.failure = fmt::format("`{}` {}{}", printable(result.command, 40), result.failure,
                                 first_error(session_.log(order.slot))),
          .out_of_time = result.timed_out && left < hung,
          .elapsed = result.building};
}

BuildOutcome Workshop::train_profile(const Order& order) {
  const fs::path profile = profile_of(order.configuration);
  if (!order.configuration.has("pgo") || fs::exists(profile)) return {};
  Recipe recipe = recipe_of(training_configuration(order.configuration));
  recipe.profile_mode = ProfileMode::generate;
  recipe.profile += ".raw";
  if (has_threads(session_, baseline_)) {
    for (auto& [language, flags] : recipe.flags.compile) flags.emplace_back("-fprofile-update=atomic");
  }
  reset_folder(recipe.profile);
  BuildOutcome outcome = compile(order, recipe);
  if (outcome.failure.empty()) {
    // The build may have run programs of its own, and they are not the workload.
    reset_folder(recipe.profile);
    const Seconds slow = std::min(40 * baseline_.costs.run + Seconds(5),
                                  std::max(budget_.total() / 8, 4 * baseline_.costs.run));
    const Seconds left = order.deadline - now();
    const RunResult run =
        session_.run(order.slot, std::min(slow, left),
                     {"env", "-u", "GCOV_PREFIX", "-u", "LLVM_PROFILE_FILE"}, session_.settings().pgo_run);
    outcome.out_of_time = run.exit.timed_out && left < slow;
    outcome.failure = run.exit.ok()
                          ? finish_profile(toolbox_.usable.at(order.configuration.toolchain).toolchain,
                                           recipe.profile, profile)
                          : "the profile's training run " + run.exit.describe();
    if (run.exit.timed_out) outcome.failure += "; a shorter \"pgo_run\" would help";
    if (!outcome.failure.empty()) session_.workspace().require_space();
  }
  outcome.dooms = [name = order.configuration.toolchain](const Configuration& other) {
    return other.toolchain == name && other.has("pgo");
  };
  return outcome;
}

// A toolchain that has never built the project gets one more try, with no option at all.
void Workshop::blame_toolchain(const Order& order, BuildOutcome& outcome) {
  const std::string& name = order.configuration.toolchain;
  const Configuration plain{name, {{"level", "O2"}}};
  if (!configure_failed_ && order.configuration != plain) {
    const BuildOutcome retry = compile({plain, order.slot, order.deadline}, recipe_of(plain));
    if (retry.failure.empty() || retry.out_of_time) return;
    outcome.failure = retry.failure;
  }
  toolbox_.dropped[name] = "it cannot build the project: " + outcome.failure;
  outcome.failure = name + " is dropped, as " + toolbox_.dropped[name];
  outcome.dooms = [name](const Configuration& other) { return other.toolchain == name; };
}

BuildOutcome Workshop::build(Entrant entrant, const Configuration& configuration, Seconds limit) {
  const Order order{configuration, trial_name(entrant), now() + limit};
  session_.observer().activity(fmt::format("trial {}: building {}", entrant, describe(configuration)));
  write_file(session_.log(order.slot), "# " + describe(configuration) + "\n");
  BuildOutcome outcome = train_profile(order);
  if (outcome.failure.empty()) outcome = compile(order, recipe_of(configuration));
  if (!outcome.failure.empty() && !outcome.out_of_time && !build_times_.contains(configuration.toolchain))
    blame_toolchain(order, outcome);
  return outcome;
}

Outcome Workshop::run(Entrant entrant) {
  return entrant == baseline_entrant ? verifier_.run_baseline()
                                     : verifier_.run(trial_name(entrant), trial_name(entrant));
}

void Workshop::release(Entrant entrant) { session_.workspace().discard(trial_name(entrant)); }

std::optional<Configuration> Workshop::repair(const Configuration& configuration) const {
  return without_contraction(configuration, toolbox_.usable.at(configuration.toolchain));
}

Seconds Workshop::build_estimate(const Configuration& configuration) const {
  const auto known = build_times_.find(configuration.toolchain);
  const Seconds build =
      known != build_times_.end() ? Seconds(mean(known->second)) : 1.2 * baseline_.costs.build;
  const bool trains = configuration.has("pgo") && !fs::exists(profile_of(configuration));
  return build + (trains ? build + 1.5 * baseline_.costs.run : Seconds(0)) +
         (known == build_times_.end() ? baseline_.costs.configure : Seconds(0));
}

}  // namespace autobuild
