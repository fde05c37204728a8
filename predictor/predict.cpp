#include "predictor/predict.hpp"

#include <fmt/core.h>

#include "lock/lock.hpp"
#include "project/variants/availability.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

Machine machine_named(const std::string& name) {
  if (fs::is_regular_file(name)) return read_machine(name);
  std::map<std::string, Machine> machines;
  std::vector<Processor> types;
  for (const fs::path& file : list_folder(machine_file("").parent_path())) {
    if (file.extension() != ".json") continue;
    const Machine machine = read_machine(file);
    machines[machine.processor.type()] = machine;
    types.push_back(machine.processor);
  }
  try {
    return machines.at(processor_named(name, types).type());
  } catch (const UsageError& error) {
    throw UsageError(fmt::format(
        "{}\nRun `autobuild machine --json > FILE` there, and pass --processor FILE.", error.what()));
  }
}

Machine machine_for(const Processor& processor, const fs::path& folder, const Budget& budget,
                    Observer& observer) {
  if (std::optional<Machine> stored = stored_machine(processor.type())) return *stored;
  if (processor.type() != this_processor_in_brief().type())
    throw UsageError(
        fmt::format("the workload runs on {}, which was never measured; run `autobuild machine` there",
                    processor.type()));
  observer.activity("measuring this machine, once");
  Machine machine =
      measure_machine(std::min(usual_machine_budget, budget.share(Share::machine_measurement)), folder);
  observer.step("machine", "measured, and stored for next time");
  return machine;
}

void add_notes(RunTimePrediction& result) {
  const Scenario& scenario = result.scenario;
  if (scenario.threads > scenario.machine.threads)
    result.notes.push_back(
        fmt::format("that machine runs {} threads at once, so more gain nothing", scenario.machine.threads));
  for (const auto& [variant, small, time] : result.variants) {
    const std::string name = variant.empty() ? "" : printable(describe(variant)) + ": ";
    if (const double reach = scenario.size / small.runs.back().demand.size; reach > 100)
      result.notes.push_back(fmt::format(
          "{}the size is {:.3g} times the largest that was run; a larger --budget would come closer", name,
          reach));
    if (const Vector& powers = time.uneven_powers; !powers.empty())
      result.notes.push_back(
          fmt::format("{}the interval is wide because the work follows no one law: from size to size it grew "
                      "with the powers {:.1f}, {:.1f} and {:.1f}",
                      name, powers[0], powers[1], powers[2]));
    if (constexpr double wide = 4; time.uneven_powers.empty() && time.high > wide * time.low)
      result.notes.push_back(
          name + "the interval is wide because the small runs' times fit very different laws of growth");
    if (!small.uncounted.empty())
      result.notes.push_back(
          name + "cache misses count as compute, because reuse distances are missing: " + small.uncounted);
    if (scenario.threads > 1 && !small.threaded)
      result.notes.push_back(name + "this machine has one processor, so the time is that of one thread");
  }
}

}  // namespace

RunTimePrediction predict_run_time(const PredictOptions& options, Observer& observer) {
  Budget budget(options.project.settings.budget);
  ProjectOptions given = options.project;
  examine_declarations(given.settings, given.root);
  require_run(given.settings);
  if (given.settings.workloads.size() > 1)
    throw UsageError(fmt::format(R"({}: a prediction needs one "run" command)", settings_file));
  const SizeQuestion question = parse_question(options.assignments, given.settings, given.root);
  const std::optional<Machine> elsewhere =
      options.processor.empty() ? std::nullopt : std::optional(machine_named(options.processor));
  if (question.size_input.empty() && (!given.settings.sample || !given.settings.sample->run.empty()))
    given.settings.sample.emplace();
  if (question.size_input.empty() && given.settings.declared.inputs.empty()) {
    try {
      matrix_of(given.settings, {}, given.root);
    } catch (const UsageError&) {
      throw UsageError(fmt::format(
          R"(a prediction needs a size to vary: a matrix in the command, or in {} an input, as in "run": "./app {{n}}", "inputs": {{"n": {{"min": 1000, "max": 1e9}}}})",
          settings_file));
    }
  }

  if (question.size_input.empty()) share_matrices(given.settings, given.root);
  const PreparedProject project =
      prepare(given, {.until = Preparation::Until::built, .budget = &budget}, observer);
  SizeSeries series(*project.runner, question, options.seed, observer);
  const Machine here = machine_for(project.baseline.processor, project.workspace->folder(), budget, observer);
  RunTimePrediction result{
      question.input, series.unit(), {series.full_size(), elsewhere.value_or(here), question.threads}};
  if (options.memory_bytes) result.scenario.machine.memory_bytes = static_cast<double>(*options.memory_bytes);
  LockedBuilds locked(given.root, project.baseline.processor.type());
  const std::vector<SmallRuns> all_runs =
      make_small_runs(project, question, series, locked, budget.left(), observer);
  for (const Values& variant : question.variants) {
    const SmallRuns& small = all_runs[result.variants.size()];
    Values shown = variant;
    if (question.threads > 0) shown.erase(question.threads_variant);
    if (const LockEntry* entry = locked.entry_for(project.settings, variant))
      result.builds.insert(describe(entry->winner.value().configuration));
    result.variants.push_back(
        {shown, small, forecast_time(small.runs, small.threaded, here, result.scenario)});
    observer.step("runs", fmt::format("{}{}, up to {} = {}, which takes {}",
                                      shown.empty() ? "" : printable(describe(shown)) + ": ",
                                      counted(small.runs.size(), "size"), series.unit(),
                                      number_text(small.runs.back().demand.size),
                                      format_time(Seconds(small.runs.back().seconds))));
  }
  std::ranges::stable_sort(result.variants, {},
                           [](const VariantForecast& each) { return each.time.parts.total(); });
  add_notes(result);
  project.workspace->empty(true);
  return result;
}

}  // namespace autobuild
