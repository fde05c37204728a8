#include "measure/prepare.hpp"

#include <fmt/core.h>

#include "features/symbols.hpp"
#include "measure/baseline/part_finding.hpp"
#include "measure/baseline/sampled_input.hpp"
#include "measure/timing/confirmation.hpp"
#include "project/binaries/elf_file.hpp"
#include "project/variants/availability.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr Seconds no_limit(1e9);

bool defines_thunks(const fs::path& binary) {
  return std::ranges::any_of(ElfFile(binary).symbols(SHT_SYMTAB), [](const ElfSymbol& symbol) {
    return symbol.entry.st_shndx != SHN_UNDEF && is_own_thunk(symbol.name);
  });
}

PreparedProject stage(ProjectOptions options, const fs::path& logs, Observer& observer) {
  examine_declarations(options.settings, options.root);
  require_run(options.settings);
  PreparedProject project{options.settings, options.unverified};
  project.workspace = std::make_unique<Workspace>(options.root, options.workspace_base, "", logs);
  project.machine = std::make_unique<MachineLock>(
      project.settings.budget, [&observer](const std::string& text) { observer.note(text); });
  project.builder = std::make_unique<Builder>(project.settings, *project.workspace, options.jobs, false,
                                              project.machine.get());
  project.runner = std::make_unique<Runner>(project.settings, *project.workspace,
                                            project.builder->confinement(), *project.machine);
  const BuildCommands& commands = project.builder->commands();
  observer.step("stage",
                std::string(name_of(commands.system)) + " build: " + printable(commands.whole(), 300));
  for (const Platform& platform : project.settings.declared.platforms) {
    if (!platform.missing.empty())
      observer.note("skipping the platform " + printable(platform.name) + ": " + platform.missing);
  }
  return project;
}

// The languages that a candidate's toolchain must be able to compile.
std::set<Language> languages_of(const std::vector<BuildStep>& steps, const Settings& settings) {
  std::set<Language> languages;
  for (const BuildStep& step : steps) {
    if (!step.probe) languages.insert(step.language);
  }
  // Another platform may be written in another language.
  for (const Platform& platform : settings.declared.platforms) {
    static const Pattern fortran(R"((?i)fortran|flang|\.f\d*\b)");
    languages.insert({Language::c, Language::cxx});
    if (fortran.found_in(platform.build)) languages.insert(Language::fortran);
  }
  return languages;
}

Baseline build_baseline(Builder& builder, const Runner& runner, const Budget* budget, Observer& observer) {
  Workspace& workspace = runner.workspace();
  // A misnamed compiler is better reported before a long build.
  if (const Words& named = runner.settings().compilers; !named.empty())
    choose_toolchains(discover_toolchains(builder.compiler_folders(), named), named);
  observer.activity("building the baseline");
  fs::remove(workspace.log(baseline_slot));
  // The build may overrun a tiny budget, since only a finished build tells what budget would be enough.
  const BuildResult build =
      builder.build_baseline(baseline_slot, workspace.log(baseline_slot),
                             budget != nullptr ? std::max(budget->total(), Seconds(30)) : no_limit);
  if (build.timed_out && budget != nullptr)
    budget->refuse_unfinished("build", {.build = build.configuring + build.building});
  if (build.cache.hits > 0)
    observer.step("cache", fmt::format("{} had not changed, which saved {}",
                                       counted(build.cache.hits, "object"), format_time(build.cache.saved)));
  const fs::path tree = workspace.tree_of(baseline_slot);
  return {.identity = build.identity,
          .languages = languages_of(builder.baseline_steps(), runner.settings()),
          .processor = processor_of(runner.workload({}), workspace.scratch("processor")),
          .installed = discover_toolchains(builder.compiler_folders(), runner.settings().compilers),
          // A candidate's build has no cache.
          .costs = {.configure = build.configuring, .build = build.building + build.cache.saved},
          .has_thunks = std::ranges::any_of(
              build.binaries, [&](const std::string& binary) { return defines_thunks(tree / binary); }),
          .semantics = read_semantics(builder.baseline_steps(), build.binaries, tree),
          .public_libraries = find_public_libraries(builder, workspace)};
}

void run_baseline(PreparedProject& project, const Preparation& preparation, Observer& observer) {
  observer.activity("running the baseline");
  const Budget* budget = preparation.budget;
  const std::optional<Seconds> given =
      preparation.run_limit ? preparation.run_limit : project.settings.timeout;
  const Seconds limit = given.value_or(budget != nullptr ? std::max(budget->left(), Seconds(10)) : no_limit);
  Baseline& baseline = project.baseline;
  project.runner->warm_up(project.subject(baseline_slot), limit);
  const bool surveys = preparation.finds_part && project.sample_description.empty();
  const std::optional<RunRecord> surveyed =
      surveys ? survey_baseline(project, limit, budget != nullptr ? budget->total() : project.settings.budget)
              : std::nullopt;
  baseline.run = surveyed ? *surveyed : project.runner->run(project.subject(baseline_slot), limit);
  baseline.costs.run = baseline.run.exit.elapsed;
  if (baseline.run.exit.timed_out && !given && budget != nullptr)
    budget->refuse_unfinished("run", baseline.costs);
}

// Learns the full input's output and time, and reserves the part of the budget that its confirmation needs.
void learn_full_input(PreparedProject& project, const Preparation& preparation, Observer& observer) {
  constexpr int runs_to_learn_from = 2 + experiments_per_round;
  Budget& budget = *preparation.budget;
  run_baseline(project, preparation, observer);
  Baseline& baseline = project.baseline;
  // The search runs on the sample, and the part is only compared with that.
  if (project.part) project.full_inputs_part = baseline.costs.part;
  drop_part(project, "");
  baseline.samples.reset();
  const Seconds pair = 2.1 * baseline.costs.run;
  budget.reserve(fewest_long_pairs * pair + (runs_to_learn_from - 1) * baseline.costs.run);
  const SampleSettings wanted = project.settings.sample.value_or(SampleSettings());
  Costs on_the_sample = baseline.costs;
  on_the_sample.run *= wanted.run.empty() ? wanted.fraction : 0;
  if (baseline.run.exit.ok()) budget.require_enough(on_the_sample, runs_to_learn_from);
  project.full_input.emplace(project, 1, observer);
  budget.reserve({});
  budget.reserve(std::clamp(share_of(budget.left(), Share::full_input), fewest_long_pairs * pair,
                            most_long_pairs * pair));
}

void turn_to_sample(PreparedProject& project, const Preparation& preparation, Observer& observer) {
  // This comes first, so that a bad matrix is reported before a long run.
  const SampledInput sample = search_sample(*project.runner, preparation.seed, observer);
  if (preparation.sample == Preparation::SampleUse::with_full_input)
    learn_full_input(project, preparation, observer);
  observer.step("sample", (preparation.for_search ? "searching on " : "profiling on ") + sample.description);
  project.sample = sample.stand_in;
  project.sample_description = sample.description;
}

void learn_output(PreparedProject& project, const Preparation& preparation, Observer& observer) {
  const Budget* budget = preparation.budget;
  Costs& costs = project.baseline.costs;
  // Two more runs show most of the ways in which a program disagrees with itself.
  int more_runs = 2;
  if (budget != nullptr && preparation.for_search)
    more_runs = static_cast<int>(std::clamp(budget->share(Share::baseline_runs) / costs.run, 2.0, 8.0));
  // For a long job, the experiments have to show that.
  const bool seemed_long = costs.is_long;
  if (seemed_long) more_runs = 0;
  const RunRecord& first = project.baseline.run;
  if (budget != nullptr && first.exit.ok()) {
    costs.has_whole_pairs =
        project.part && 2 * costs.run < budget->share(Share::whole_pair) && Interleaver(project).is_on();
    costs.experiments_side_by_side = costs.run > budget->share(Share::experiment) && seemed_long &&
                                     project.settings.pin.empty() && usable_processors() > 1 &&
                                     steadily_busy_cores(first, usable_processors()) == 1 &&
                                     project.runner->copies_that_can_coexist(first) > 1;
    const int experiments = experiments_per_round - (costs.experiments_side_by_side ? 1 : 0);
    budget->require_enough(costs, more_runs + (preparation.for_search || seemed_long ? experiments : 0),
                           project.part_runs.obstacle);
  }
  if (seemed_long && project.settings.verify.command.empty())
    observer.note(
        fmt::format("your build ran for {}, and runs a few more times to show which of its output varies",
                    format_time(first.time)));
  costs.run = project.verified.emplace(project, more_runs, observer).run_cost();
  test_part(project, observer);
  const std::string& obstacle = project.part_runs.obstacle;
  if (budget != nullptr &&
      (seemed_long != costs.is_long || (preparation.for_search && project.settings.workloads.size() > 1)))
    budget->require_enough(costs, 0, obstacle);
  if (preparation.for_search && project.verified->interleaves())
    observer.note("the builds that are compared take short turns, so that they meet the same noise");
  if (project.full_inputs_part && *project.full_inputs_part < 2 * costs.run)
    observer.note(fmt::format(
        R"(the first {} of the full input resemble the whole job, and the sample takes {}; without "sample", trials run that part, which meets the caches as the whole does)",
        format_time(*project.full_inputs_part), format_time(costs.run)));
  if (preparation.for_search && !obstacle.empty()) observer.note("every trial runs whole, as " + obstacle);
}

}  // namespace

void require_run(const Settings& settings) {
  const std::vector<Platform>& platforms = settings.declared.platforms;
  const auto lacking = std::ranges::find(platforms, "", &Platform::run);
  if (!settings.run.empty() || (!platforms.empty() && lacking == platforms.end())) return;
  if (!platforms.empty())
    throw UsageError("autobuild.json: the platform " + printable(lacking->name) + " has no \"run\" command");
  throw UsageError(
      "no \"run\" command: give one with --run \"./app input\", or in autobuild.json, which `autobuild init` "
      "writes");
}

PreparedProject prepare(ProjectOptions options, const Preparation& preparation, Observer& observer) {
  const bool samples = options.settings.sample && preparation.sample != Preparation::SampleUse::none;
  if (samples) share_matrices(options.settings, options.root);
  PreparedProject project = stage(std::move(options), preparation.logs, observer);
  project.baseline = build_baseline(*project.builder, *project.runner, preparation.budget, observer);
  preparation.before_timing();
  if (samples) turn_to_sample(project, preparation, observer);
  if (preparation.until >= Preparation::Until::run) run_baseline(project, preparation, observer);
  if (preparation.until == Preparation::Until::verified) learn_output(project, preparation, observer);
  return project;
}

}  // namespace autobuild
