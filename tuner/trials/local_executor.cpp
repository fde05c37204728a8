#include "tuner/trials/local_executor.hpp"

#include <fmt/core.h>

#include "compilers/wrapper/commands/command_line.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "tuner/trials/hot_code.hpp"
#include "tuner/space/variants.hpp"
#include "measure/verify/text/line_reader.hpp"

namespace autobuild {
namespace {

// The line of a build log that best says what went wrong.
std::string first_error(const fs::path& log) {
  static const Pattern error(R"((?i)\berror\b:|undefined reference|cannot find|fatal|CMake Error)");
  std::string first;  // of the last command
  for (LineReader reader(log); reader.next();) {
    if (reader.line().starts_with("$ ")) first.clear();
    // Flang opens with a line that says only that there are errors.
    if ((first.empty() || contains(first, "Semantic errors in")) && error.found_in(reader.line()))
      first = ": " + printable(trim(reader.line()), 160);
  }
  return first;
}

Configuration shared_by_objects(const Configuration& configuration) {
  Configuration shared{configuration.toolchain, configuration.options, {}};
  for (const OptionRow* row : rows_of(configuration)) {
    if (row->reach == Reach::link) shared.options.erase(row->option);
  }
  return shared;
}

}  // namespace

std::string trial_name(Entrant entrant) { return fmt::format("trial-{:02}", entrant); }

Workshop::Workshop(const PreparedProject& project, Toolbox& toolbox, const Budget& budget, Observer& observer, const Profile& profile)
    : project_(project),
      toolbox_(toolbox),
      examiner_(project.verified.value()), observer_(observer),
      budget_(budget),
      training_(project, toolbox),
      hot_functions_(hot_function_names(profile.functions)) {}

// The time limit of a build. A compiler can hang, as Polly does on some loops, and must not use up the
// budget.
Seconds Workshop::patience_for(const Configuration& configuration) const {
  const int lanes = std::min(project_.builder->lanes(), 8);
  const Seconds alone = project_.baseline.costs.configure + project_.baseline.costs.build * lanes;
  const Seconds most = 30 * alone + Seconds(20);
  // The baseline's build says nothing of another platform's.
  if (values_of(configuration).contains(platform_variant)) return std::max(most, budget_.share(Share::platform_build));
  if (!build_times_.contains({configuration.toolchain, configuration.has("lto"), false}))
    return std::clamp(budget_.share(Share::first_build), 10 * alone + Seconds(3), most);
  return std::max(std::min(budget_.share(Share::later_build), most),
                  3 * std::max(longest_build_, project_.baseline.costs.build) + Seconds(1));
}

BuildOrder Workshop::order_for(const Step& step) const {
  const Values values = values_of(step.configuration);
  const Toolchain& toolchain = toolbox_.usable.at(step.configuration.toolchain).toolchain;
  return {.slot = trial_name(step.entrant),
          .toolchain = is_foreign(project_.settings, values) ? nullptr : &toolchain,
          .recipe = step.stage ? training_.begin(*step.stage) : recipe_of(step.configuration),
          .log = project_.workspace->log(trial_name(step.entrant)),
          .timeout = patience_for(step.configuration),
          .values = values};
}

// Equal binaries count as different candidates if they are run in different ways.
std::string Workshop::identity_of(const Step& step, const BuildResult& result) const {
  const std::string key = run_key(resolve(project_.settings, values_of(step.configuration)));
  return key == run_key(resolve(project_.settings, {})) ? result.identity : hash_of(result.identity + key);
}

std::string Workshop::hot_identity_of(const Step& step, const BuildResult& result) {
  // The profile knows only where the baseline's variant spends its time.
  if (!values_of(step.configuration).empty()) return "";
  std::vector<fs::path> binaries;
  const fs::path tree = project_.workspace->tree_of(trial_name(step.entrant));
  for (const std::string& binary : result.binaries) binaries.push_back(tree / binary);
  std::string identity = hot_code_identity(binaries, hot_functions_);
  if (identity.empty()) return identity;
  // These options can change the speed of the same code, or the placement of the data that it works on.
  for (const Choice& choice : step.configuration.choices()) {
    const OptionRow* row = find_row(choice.option, choice.value);
    if (row == nullptr || matches_any(row->group, "linking alignment")) identity += " " + describe(choice);
  }
  return hash_of(step.configuration.toolchain + identity);
}

// A build may lack one of the baseline's protections only because of something that the user named: an option
// with that effect, a variant, or their own flags.
std::string Workshop::lacking_in_binaries(const Step& step) {
  const auto may_lose_it = [](const OptionRow* row) { return row->effects.contains(Effect::hardening); };
  if (std::ranges::any_of(rows_of(step.configuration), may_lose_it) ||
      !Configuration{"", step.configuration.options, {}}.is_general() ||
      parse_command_line(project_.settings.always_flags, Language::c).has("-static -no-pie -Wl,* -z"))
    return "";
  return project_.baseline.semantics.lacking_in_binaries(project_.workspace->tree_of(trial_name(step.entrant)));
}

std::vector<BuildOutcome> Workshop::compile(const std::vector<Step>& steps, Seconds deadline) {
  std::vector<BuildOrder> orders;
  orders.reserve(steps.size());
  for (const Step& step : steps) orders.push_back(order_for(step));
  const std::vector<BuildResult> results = project_.builder->build(orders, deadline);
  std::vector<BuildOutcome> outcomes;
  for (size_t index = 0; index < steps.size(); ++index) {
    const BuildResult& result = results[index];
    const Configuration& built =
        steps[index].stage ? steps[index].stage->configuration : steps[index].configuration;
    BuildOutcome& outcome = outcomes.emplace_back(
        BuildOutcome{.identity = identity_of(steps[index], result), .elapsed = result.building});
    if (result.configure_failed && built.variants().empty()) unconfigurable_.insert(built.toolchain);
    if (!result.failure.empty()) {
      outcome.failure = fmt::format("`{}` {}{}", printable(result.command, 40), result.failure,
                                    first_error(orders[index].log));
      outcome.out_of_time = result.timed_out && now() >= deadline;
      continue;
    }
    if (orders[index].toolchain == nullptr) continue;
    proven_.insert(built.toolchain);
    longest_build_ = std::max(longest_build_, result.lasted);
    build_times_[{built.toolchain, built.has("lto"), result.partial}].push_back(result.building.count());
    if (steps[index].stage) continue;
    outcome.hot_identity = hot_identity_of(steps[index], result);
    outcome.failure = lacking_in_binaries(steps[index]);
  }
  return outcomes;
}

void Workshop::train(const Step& step, Seconds deadline, BuildOutcome& outcome) {
  if (outcome.failure.empty()) {
    const Seconds run = examiner_.run_cost();
    const Seconds slow = std::min(40 * run + Seconds(5), std::max(budget_.share(Share::training_run), 4 * run));
    const Seconds left = deadline - now();
    const Training::Result result =
        training_.finish(*step.stage, trial_name(step.entrant), std::min(slow, left));
    outcome.failure = result.failure;
    outcome.out_of_time = result.timed_out && left < slow;
  }
  // If the stage has flags of the user's, those may be at fault. Otherwise this toolchain cannot make this
  // kind of PGO data, and no further trial should need it.
  if (outcome.failure.empty() || !step.stage->configuration.is_general()) return;
  outcome.dooms = [name = step.configuration.toolchain, kind = step.stage->kind](const Configuration& other) {
    using enum Training::Kind;
    return other.toolchain == name && (kind == layout    ? other.has("bolt")
                                       : kind == context ? other.has("pgo", "context")
                                                         : other.has("pgo"));
  };
}

// Called when a toolchain that has never built the project fails. It gets one more try with plain -O2, and is
// dropped if that fails too.
void Workshop::blame_toolchain(const Step& step, Seconds deadline, BuildOutcome& outcome) {
  const std::string& name = step.configuration.toolchain;
  const Configuration plain{name, {{"level", "O2"}}, {}};
  if (!unconfigurable_.contains(name) && !toolbox_.dropped.contains(name) && step.configuration != plain) {
    const BuildOutcome retry = compile({{step.entrant, plain, {}}}, deadline).front();
    if (retry.failure.empty() || retry.out_of_time) return;
    outcome.failure = retry.failure;
  }
  toolbox_.dropped.emplace(name, "it cannot build the project: " + outcome.failure);
  outcome.failure = name + " is dropped, as " + toolbox_.dropped[name];
  outcome.dooms = [name](const Configuration& other) { return other.toolchain == name; };
}

std::map<Entrant, BuildOutcome> Workshop::build(const Entries& entries, Seconds limit) {
  const Seconds deadline = now() + limit;
  for (const auto& [entrant, configuration] : entries) {
    objects_.erase(entrant);
    values_[entrant] = values_of(configuration);
    write_file(project_.workspace->log(trial_name(entrant)), "# " + describe(configuration) + "\n");
  }
  std::map<Entrant, BuildOutcome> done;
  std::map<Training::Stage, BuildOutcome> failed;
  while (done.size() < entries.size()) {
    std::vector<Step> wave;
    for (const auto& [entrant, configuration] : entries) {
      const auto stages = training_.stages_left(configuration);
      const auto stage = stages.empty() ? std::nullopt : std::optional(stages.front());
      if (stage && failed.contains(*stage)) done.emplace(entrant, failed.at(*stage));
      if (!done.contains(entrant) && !(stage && std::ranges::count(wave, stage, &Step::stage) > 0))
        wave.push_back({entrant, configuration, stage});
    }
    if (wave.empty()) break;
    observer_.activity(
        fmt::format("trial {}: building {}{}", wave[0].entrant,
                    wave.size() > 1 ? fmt::format("{} more, and ", wave.size() - 1) : "",
                    describe(wave[0].configuration)));
    std::vector<BuildOutcome> outcomes = compile(wave, deadline);
    for (size_t index = 0; index < wave.size(); ++index) {
      const Step& step = wave[index];
      BuildOutcome& outcome = outcomes[index];
      if (step.stage) train(step, deadline, outcome);
      if (!outcome.failure.empty() && !outcome.out_of_time &&
          !proven_.contains(step.configuration.toolchain) && values_of(step.configuration).empty())
        blame_toolchain(step, deadline, outcome);
      if (step.stage && !outcome.failure.empty()) failed[*step.stage] = outcome;
      if (!step.stage) done[step.entrant] = outcome;
      if (!step.stage && outcome.failure.empty())
        objects_[step.entrant] = shared_by_objects(step.configuration);
    }
  }
  return done;
}

Outcome Workshop::run(Entrant entrant, std::optional<double> lost_at) {
  if (entrant == baseline_entrant) return examiner_.run_baseline();
  const Values& values = values_.at(entrant);
  Outcome outcome = examiner_.run(trial_name(entrant), values, lost_at);
  if (outcome.status != TrialStatus::ok && !outcome.lost && !values.empty())
    outcome.reason += " (with " + printable(describe(values)) + ")";
  return outcome;
}

std::string Workshop::test(Entrant entrant) {
  return tests_ != nullptr ? tests_->failure_of(trial_name(entrant), values_.at(entrant)) : "";
}

void Workshop::release(Entrant entrant) {
  objects_.erase(entrant);
  project_.workspace->discard(trial_name(entrant));
}

Seconds Workshop::usual_time(const Configuration& configuration, bool partial) const {
  const bool lto = configuration.has("lto");
  if (const auto known = build_times_.find({configuration.toolchain, lto, partial});
      known != build_times_.end())
    return Seconds(mean(known->second));
  if (partial) return (lto ? 0.7 : 0.25) * usual_time(configuration, false);
  const auto other = build_times_.find({configuration.toolchain, !lto, false});
  return other != build_times_.end() ? Seconds(mean(other->second)) : 1.2 * project_.baseline.costs.build;
}

Seconds Workshop::build_estimate(const Configuration& configuration) const {
  const Configuration shared = shared_by_objects(configuration);
  const bool partial = project_.builder->rebuilds_in_part() &&
                       std::ranges::any_of(objects_, [&](const auto& each) { return each.second == shared; });
  Seconds total = usual_time(configuration, partial) +
                  (proven_.contains(configuration.toolchain) ? Seconds(0) : project_.baseline.costs.configure);
  for (const Training::Stage& stage : training_.stages_left(configuration))
    total +=
        usual_time(stage.configuration, stage.kind == Training::Kind::layout) + 1.5 * examiner_.run_cost();
  return total;
}

}  // namespace autobuild
