#include "tuner/trials/local_executor.hpp"

#include <fmt/core.h>

#include "compilers/wrapper/commands/command_line.hpp"
#include "compilers/wrapper/running/second_compiler.hpp"
#include "measure/profiling/function_code.hpp"
#include "measure/verify/text/line_reader.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "tuner/space/variants.hpp"
#include "tuner/trials/hot_builds.hpp"
#include "tuner/trials/hot_code.hpp"

namespace autobuild {
namespace {

// The line of a build log that best says what went wrong.
std::string first_error(const fs::path& log) {
  // Git begins a line with "fatal" whenever a Makefile asks it for a version outside a repository.
  static const Pattern error(R"((?i)\berror\b:|undefined reference|cannot find|\sfatal|CMake Error)");
  std::string first;  // of the last command
  for (LineReader reader(log); reader.next();) {
    if (reader.line().starts_with("$ ")) first.clear();
    // Flang opens with a line that says only that there are errors.
    if ((first.empty() || contains(first, "Semantic errors in")) && error.found_in(reader.line()))
      first = ": " + printable(trim(reader.line()), 160);
  }
  return first;
}

Configuration shared_by_objects(const Configuration& configuration, const Settings& settings) {
  Configuration shared{configuration.toolchain, configuration.options, {}};
  if (const Options variants = configuration.variants();
      !variants.empty() &&
      build_key(resolve(settings, values_of(configuration))) == build_key(resolve(settings, {}))) {
    for (const auto& [option, value] : variants) shared.options.erase(option);
  }
  for (const OptionRow* row : rows_of(configuration)) {
    if (row->scope == Scope::link) shared.options.erase(row->option);
  }
  return shared;
}

// If the wrapper refused the second compiler for some files, this selects the configurations that repeat
// that.
Filter mixes_like(const Configuration& failed, const fs::path& log) {
  const std::string said = failed.second_toolchain().empty() ? "" : read_file(log);
  Words refused;
  for (const auto& [file, options] : failed.files) {
    if (contains(said, "error: " + printable(file, 600) + std::string(keeps_first_compiler)))
      refused.push_back(file);
  }
  if (refused.empty()) return {};
  return [refused](const Configuration& other) {
    return std::ranges::any_of(refused,
                               [&](const std::string& file) { return other.has_second_compiler(file); });
  };
}

}  // namespace

LocalExecutor::LocalExecutor(const PreparedProject& project, SearchSpace& search_space, const Budget& budget,
                             Observer& observer, const Profile& profile)
    : project_(project),
      search_space_(search_space),
      runner_(project, budget, [this](TrialId id) { return build_stand_in(id); }),
      observer_(observer),
      budget_(budget),
      pgo_trainer_(project, search_space),
      hot_functions_(hot_function_names(profile.functions)),
      hot_sources_(profile.hot_sources) {}

bool LocalExecutor::builds_hot_only(const Configuration& configuration) const {
  return !hot_parts_.empty() && suits_hot_builds(configuration) &&
         project_.builder->mixes_with_baseline(search_space_.usable.at(configuration.toolchain).toolchain);
}

// The time limit of a build. A compiler can hang, as Polly does on some loops, and must not use up the
// budget.
Seconds LocalExecutor::build_time_limit(const Configuration& configuration) const {
  const int parallel_builds = std::min(project_.builder->parallel_builds(), 8);
  const Seconds own = build_slowdown_ * project_.baseline.costs.build;
  const Seconds alone = project_.baseline.costs.configure + own * parallel_builds;
  const Seconds most = 30 * alone + Seconds(20);
  // The baseline's build says nothing of another platform's.
  if (values_of(configuration).contains(platform_variant))
    return std::max(most, budget_.share(Share::platform_build));
  if (!build_times_.contains({configuration.toolchain, configuration.has("lto"), Extent::whole}))
    return std::clamp(budget_.share(Share::first_build), 10 * alone + Seconds(3), most);
  return std::max(std::min(budget_.share(Share::later_build), most),
                  3 * std::max(longest_build_, own) + Seconds(1));
}

BuildOrder LocalExecutor::order_for(const Step& step) const {
  const Values values = values_of(step.configuration);
  const Toolchain& toolchain = search_space_.usable.at(step.built().toolchain).toolchain;
  const bool hot_only = !must_be_whole_.contains(step.id) && builds_hot_only(step.configuration) &&
                        builds_hot_only(step.built());
  Recipe recipe = step.stage ? pgo_trainer_.begin(*step.stage) : recipe_of(step.configuration);
  if (keeps_remarks_ && !step.stage)
    recipe.remarks = fresh_remarks_folder(*project_.workspace, trial_name(step.id));
  return {.slot = trial_name(step.id),
          .toolchain = is_foreign(project_.settings, values) ? nullptr : &toolchain,
          .recipe = recipe,
          .log = project_.workspace->log(trial_name(step.id)),
          .timeout = build_time_limit(step.configuration),
          .values = values,
          .hot = hot_only ? hot_parts_ : HotParts()};
}

// Equal binaries count as different candidates if they are run in different ways.
std::string LocalExecutor::identity_of(const Step& step, const BuildResult& result) const {
  const std::string key = run_key(resolve(project_.settings, values_of(step.configuration)));
  return key == run_key(resolve(project_.settings, {})) ? result.identity : hash_of(result.identity + key);
}

std::string LocalExecutor::hot_identity_of(const Step& step, const BuildResult& result) {
  // The profile knows only where the baseline's variant spends its time.
  if (!values_of(step.configuration).empty()) return "";
  std::vector<fs::path> binaries;
  const fs::path tree = project_.workspace->tree_of(trial_name(step.id));
  for (const std::string& binary : result.binaries) binaries.push_back(tree / binary);
  std::string identity = hot_code_identity(binaries, hot_functions_);
  if (identity.empty()) return identity;
  // These options can change the speed of the same code, or the placement of the data that it works on.
  for (const Choice& choice : step.configuration.choices()) {
    const OptionRow* row = find_row(choice.option, choice.value);
    if (row == nullptr || matches_any(row->group, "linking alignment")) identity += " " + describe(choice);
  }
  return hash_of(step.configuration.toolchain + step.configuration.second_toolchain() + identity);
}

// A build may lack one of the baseline's protections only because of something that the user named: an option
// with that effect, a variant, or their own flags.
std::string LocalExecutor::lacking_in_binaries(const Step& step) {
  const auto may_lose_it = [](const OptionRow* row) { return row->effects.contains(Effect::hardening); };
  if (std::ranges::any_of(rows_of(step.configuration), may_lose_it) ||
      !Configuration{"", step.configuration.options, {}}.is_general() ||
      parse_command_line(project_.settings.always_flags, Language::c).has("-static -no-pie -Wl,* -z"))
    return "";
  return project_.baseline.semantics.lacking_in_binaries(project_.workspace->tree_of(trial_name(step.id)));
}

std::vector<BuildOutcome> LocalExecutor::compile(const std::vector<Step>& steps, Seconds deadline) {
  std::vector<BuildOrder> orders;
  orders.reserve(steps.size());
  for (const Step& step : steps) orders.push_back(order_for(step));
  const std::vector<BuildResult> results = project_.builder->build(orders, deadline);
  std::vector<BuildOutcome> outcomes;
  for (size_t index = 0; index < steps.size(); ++index) {
    const BuildResult& result = results[index];
    const Configuration& built = steps[index].built();
    BuildOutcome& outcome = outcomes.emplace_back(
        BuildOutcome{.identity = identity_of(steps[index], result), .elapsed = result.building});
    if (result.configure_failed && built.variants().empty()) unconfigurable_.insert(built.toolchain);
    if (!result.failure.empty()) {
      outcome.failure = fmt::format("`{}` {}{}", printable(result.command, 40), result.failure,
                                    first_error(orders[index].log));
      outcome.out_of_time = result.timed_out && now() >= deadline;
      outcome.rules_out = mixes_like(built, orders[index].log);
      continue;
    }
    if (orders[index].toolchain == nullptr) continue;
    proven_.insert(built.toolchain);
    longest_build_ = std::max(longest_build_, result.lasted);
    const Extent extent = !result.partial        ? Extent::whole
                          : result.from_baseline ? Extent::hot
                                                 : Extent::changed;
    build_times_[{built.toolchain, built.has("lto"), extent}].push_back(result.building.count() /
                                                                        build_slowdown_);
    trained_hot_only_ = trained_hot_only_ || (steps[index].stage && result.hot_only);
    if (steps[index].stage) continue;
    if (result.hot_only) hot_only_.insert(steps[index].id);
    if (!result.hot_only) hot_only_.erase(steps[index].id);
    outcome.hot_identity = hot_identity_of(steps[index], result);
    outcome.failure = lacking_in_binaries(steps[index]);
  }
  return outcomes;
}

void LocalExecutor::train(const Step& step, Seconds deadline, BuildOutcome& outcome) {
  if (outcome.failure.empty()) {
    const Seconds run = pgo_trainer_.training_time(*step.stage);
    const Seconds slow =
        std::min(40 * run + Seconds(5), std::max(budget_.share(Share::training_run), 4 * run));
    const Seconds left = deadline - now();
    const PgoTrainer::Result result =
        pgo_trainer_.finish(*step.stage, trial_name(step.id), std::min(slow, left));
    outcome.failure = result.failure;
    outcome.out_of_time = result.timed_out && left < slow;
  }
  // If the stage has flags of the user's, those may be at fault. Otherwise this toolchain cannot make this
  // kind of PGO data, and no further trial should need it.
  if (outcome.failure.empty() || !step.stage->configuration.is_general()) return;
  outcome.rules_out = [name = step.built().toolchain, kind = step.stage->kind](const Configuration& other) {
    using enum PgoTrainer::Kind;
    if (other.second_toolchain() == name)
      return kind == compiler &&
             std::ranges::any_of(other.files, [](const auto& file) { return file.second.contains("pgo"); });
    return other.toolchain == name && (kind == layout    ? other.has("bolt")
                                       : kind == context ? other.has("pgo", "context")
                                                         : other.has("pgo"));
  };
}

// Called when a toolchain that has never built the project fails. It gets one more try with plain -O2, and is
// dropped if that fails too.
void LocalExecutor::blame_toolchain(const Step& step, Seconds deadline, BuildOutcome& outcome) {
  const std::string& name = step.configuration.toolchain;
  const Configuration plain{name, {{"level", "O2"}}, {}};
  if (!unconfigurable_.contains(name) && !search_space_.dropped.contains(name) &&
      step.configuration != plain) {
    const BuildOutcome retry = compile({{step.id, plain, {}}}, deadline).front();
    if (retry.failure.empty() || retry.out_of_time) return;
    outcome.failure = retry.failure;
  }
  search_space_.dropped.emplace(name, "it cannot build the project: " + outcome.failure);
  outcome.failure = name + " is dropped, as " + search_space_.dropped[name];
  outcome.rules_out = [name](const Configuration& other) { return other.toolchain == name; };
}

std::map<TrialId, BuildOutcome> LocalExecutor::build(const Entries& entries, Seconds limit) {
  const Seconds deadline = now() + limit;
  for (const auto& [id, configuration] : entries) {
    objects_.erase(id);
    configurations_[id] = configuration;
    runner_.begin(id, values_of(configuration), must_be_whole_.contains(id));
    write_file(project_.workspace->log(trial_name(id)), "# " + describe(configuration) + "\n");
  }
  std::map<TrialId, BuildOutcome> done;
  std::map<PgoTrainer::Stage, BuildOutcome> failed;
  while (done.size() < entries.size()) {
    std::vector<Step> wave;
    for (const auto& [id, configuration] : entries) {
      const auto stages = pgo_trainer_.stages_left(configuration);
      const auto stage = stages.empty() ? std::nullopt : std::optional(stages.front());
      if (stage && failed.contains(*stage)) done.emplace(id, failed.at(*stage));
      if (!done.contains(id) && !(stage && std::ranges::count(wave, stage, &Step::stage) > 0))
        wave.push_back({id, configuration, stage});
    }
    if (wave.empty()) break;
    observer_.activity(fmt::format("trial {}: building {}{}", wave[0].id,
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
      if (!step.stage) done[step.id] = outcome;
      if (!step.stage && outcome.failure.empty())
        objects_[step.id] = shared_by_objects(step.configuration, project_.settings);
    }
  }
  return done;
}

bool LocalExecutor::build_stand_in(TrialId id) {
  const Configuration& configuration = configurations_.at(id);
  BuildOrder order = order_for({id, configuration, {}});
  if (hot_only_.contains(id) || hot_sources_.build_share >= 1 || !suits_hot_builds(configuration) ||
      !project_.builder->mixes_with_baseline(*order.toolchain))
    return false;
  order.slot = stand_in_name(id);
  order.hot = hot_sources_.parts();
  order.keeps_cold_objects = true;
  const bool built = project_.builder->build({order}, now() + order.timeout).front().failure.empty();
  if (!built) project_.workspace->discard(order.slot);
  return built;
}

BaselineRuns LocalExecutor::baseline_runs() const {
  const Baseline& baseline = project_.baseline;
  if (project_.part) return {baseline.identity, project_.part_runs.first_costs, baseline.costs.part};
  return {baseline.identity, project_.verified.value().first_costs(), project_.verified.value().run_cost()};
}

std::optional<WholeRunCosts> LocalExecutor::whole_run_costs() const {
  const Costs& costs = project_.baseline.costs;
  if (!project_.part) return std::nullopt;
  return WholeRunCosts{costs.run, costs.is_long, confirms_in_whole_pairs(project_),
                       project_.part_runs.followed.size(), costs.run <= budget_.share(Share::whole_trial)};
}

std::string LocalExecutor::test(TrialId id) {
  return tests_ != nullptr ? tests_->failure_of(trial_name(id), runner_.values(id)) : "";
}

void LocalExecutor::release(TrialId id) {
  objects_.erase(id);
  for (const std::string& slot : {trial_name(id), stand_in_name(id)}) project_.workspace->discard(slot);
}

Seconds LocalExecutor::usual_time(const Configuration& configuration, Extent extent) const {
  const bool lto = configuration.has("lto");
  if (const auto known = build_times_.find({configuration.toolchain, lto, extent});
      known != build_times_.end())
    return Seconds(mean(known->second));
  if (extent == Extent::changed)
    return (lto ? 0.7 : 0.25) *
           usual_time(configuration, builds_hot_only(configuration) ? Extent::hot : Extent::whole);
  const auto other = build_times_.find({configuration.toolchain, !lto, extent});
  if (other != build_times_.end()) return Seconds(mean(other->second));
  return 1.2 * project_.baseline.costs.build * (extent == Extent::hot ? hot_sources_.build_share + 0.05 : 1);
}

Seconds LocalExecutor::build_estimate(const Configuration& configuration) const {
  const Configuration shared = shared_by_objects(configuration, project_.settings);
  const bool hot_only = builds_hot_only(configuration);
  const Extent fresh = hot_only ? Extent::hot : Extent::whole;
  const bool has_relative =
      project_.builder->rebuilds_in_part() && std::ranges::any_of(objects_, [&](const auto& each) {
        return each.second == shared && (hot_only || !hot_only_.contains(each.first));
      });
  Seconds total = build_slowdown_ * usual_time(configuration, has_relative ? Extent::changed : fresh);
  if (!hot_only && !proven_.contains(configuration.toolchain)) total += project_.baseline.costs.configure;
  for (const PgoTrainer::Stage& stage : pgo_trainer_.stages_left(configuration))
    total += build_slowdown_ * usual_time(stage.configuration,
                                          stage.kind == PgoTrainer::Kind::layout ? Extent::changed : fresh) +
             1.5 * pgo_trainer_.training_time(stage);
  return total;
}

Seconds LocalExecutor::whole_build_estimate(const Configuration& configuration) const {
  // Tuned flags compile more slowly than the project's own.
  constexpr double usual_slowdown = 1.4;
  constexpr double most_slowdown = 3;
  // The share of the own build's time that LTO spends again for each further program that holds the code.
  constexpr double back_end_share = 0.3;
  if (!builds_hot_only(configuration)) return {};
  const Costs& costs = project_.baseline.costs;
  // The hot sources are slow to compile for their size, and every build has fixed costs, so their time alone
  // would suggest about twice too much.
  const Seconds scaled = usual_time(configuration, Extent::hot) / hot_sources_.build_share / 2;
  const double relinking = configuration.has("lto") ? back_end_share * (hot_sources_.times_linked - 1) : 0;
  return costs.configure + relinking * costs.build +
         std::clamp(scaled, usual_slowdown * costs.build, most_slowdown * costs.build);
}

}  // namespace autobuild
