#include "planner/planning.hpp"

#include <fmt/core.h>

#include "measure/profiling/profiling.hpp"
#include "planner/learn/sampled_executor.hpp"
#include "planner/records.hpp"
#include "project/project_lock.hpp"
#include "project/variants/properties.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr size_t most_variants = 200;
constexpr int test_runs = 7;

void require_plannable(const Settings& settings) {
  if (!settings.declared.has_choices()) {
    throw UsageError(fmt::format(
        R"({} declares no "variants" or "platforms" to choose from, such as "variants": {{"threads": [1, 2, 4]}})",
        settings_file));
  }
  if (settings.workloads.size() > 1)
    throw UsageError(fmt::format(R"({}: a plan needs one "run" command; declare what differs as "inputs")",
                                 settings_file));
  if (const size_t count = combinations_for(settings, {}).size(); count > most_variants) {
    throw UsageError(
        fmt::format(R"({}: the variants make {} combinations, and a plan's limit is {}; add "constraints")",
                    settings_file, count, most_variants));
  }
}

// Passes measurements on to another executor, and reports each one to the observer.
class LoggingExecutor : public VariantExecutor {
 public:
  LoggingExecutor(VariantExecutor& executor, const std::vector<Values>& variants, const Settings& settings,
                  Observer& observer, std::string noun)
      : executor_(executor),
        variants_(variants),
        settings_(settings),
        observer_(observer),
        noun_(std::move(noun)) {}

  Probe measure(const Values& input, const std::vector<size_t>& variants) override {
    Probe probe = executor_.measure(input, variants);
    std::multimap<double, std::string> results;
    for (const auto& [variant, timing] : probe.timings) {
      results.emplace(timing.cost, fmt::format("{} {}{}", describe(variants_[variant]),
                                               timing.stopped ? "over " : "", figure_of(timing)));
    }
    Values named = input;
    std::erase_if(named, [](const auto& each) { return contains(each.first, "."); });  // a file's properties
    Words best;
    for (const auto& [cost, text] : results) best.push_back(text);
    best.resize(std::min<size_t>(best.size(), 2));
    observer_.step(fmt::format("{} {}", noun_, ++count_),
                   printable(fmt::format("{:<24} {}", describe(named), join(best, ", then ")), 300));
    return probe;
  }
  bool is_running(size_t variant) const override { return executor_.is_running(variant); }
  bool allows(size_t variant, const Values& input) const override { return executor_.allows(variant, input); }
  Seconds time_left() const override { return executor_.time_left(); }

 private:
  std::string figure_of(const Timing& timing) const {
    if (!settings_.metric) return format_time(Seconds(timing.seconds));
    return fmt::format("{:.3g}", settings_.metric->higher_is_better ? 1 / timing.cost : timing.cost);
  }

  VariantExecutor& executor_;
  const std::vector<Values>& variants_;
  const Settings& settings_;
  Observer& observer_;
  std::string noun_;
  int count_ = 0;
};

// The variants that finished at least one run. One whose every run was stopped has never had its output
// verified.
std::vector<size_t> proven_variants(const std::vector<Probe>& probes, const VariantExecutor& executor) {
  std::set<size_t> proven;
  for (const Probe& probe : probes) {
    for (const auto& [variant, timing] : probe.timings) {
      if (!timing.stopped && executor.is_running(variant)) proven.insert(variant);
    }
  }
  return {proven.begin(), proven.end()};
}

// Keeps only the timings of the `kept` variants, and renumbers them by their position in that list.
std::vector<Probe> among(const std::vector<size_t>& kept, const std::vector<Probe>& probes) {
  std::vector<Probe> result;
  for (const auto& [input, timings] : probes) {
    Probe probe{input, {}};
    for (size_t index = 0; index < kept.size(); ++index) {
      if (timings.contains(kept[index])) probe.timings[index] = timings.at(kept[index]);
    }
    if (!probe.timings.empty()) result.push_back(probe);
  }
  return result;
}

std::vector<Probe> measure_all(const Domain& domain, const Plan& plan, const std::vector<size_t>& kept,
                               const PlanOptions& options, VariantExecutor& executor) {
  std::vector<Probe> tests;
  for (const Values& input : domain.draw(options.test_inputs, ~options.seed)) {
    if (plan.ranked_variants(input).empty()) continue;
    // The plan's pick goes first, so that it is never stopped.
    std::vector<size_t> order = kept;
    std::swap(order.front(), order[plan.choose(input)]);
    std::erase_if(order, [&](size_t variant) {
      return !executor.is_running(variant) || !executor.allows(variant, input);
    });
    if (order.empty()) continue;
    Probe& test = tests.emplace_back(executor.measure(input, order));
    // A variant that is ruled out is scored as one that was stopped.
    const double lost = losing_factor(input) * test.least_cost();
    for (const size_t variant : kept) {
      if (!executor.allows(variant, input) && !test.timings.empty())
        test.timings[variant] = {lost, lost, true};
    }
  }
  return tests;
}

void settle(PlanResult& result, const std::vector<Values>& variants, const std::vector<size_t>& kept,
            const std::vector<Probe>& probes, const VariantTimer& timer) {
  Plan& plan = result.plan;
  plan.variants.clear();
  for (const size_t variant : kept) plan.variants.push_back(variants[variant]);
  plan.factors.assign(kept.size(), 1);
  plan.probes = among(kept, probes);
  plan.untuned = timer.untuned();
  plan.verified_builds = timer.tuned_keys();
  plan.fit();
}

// `recommend` ranks only platforms, so only a plan with platforms needs a run of the baseline for its
// features.
PreparedProject prepare_for_plan(ProjectOptions options, Budget& budget, Observer& observer) {
  share_matrices(options.settings, options.root);
  const bool has_platforms = options.settings.declared.platforms.size() > 1;
  return prepare(options,
                 {.until = has_platforms ? Preparation::Until::run : Preparation::Until::built,
                  .budget = &budget,
                  .run_limit = budget.share(Share::plan_baseline_run),
                  .logs = state_folder(options.root) / "plan"},
                 observer);
}

Features features_of(const PreparedProject& project, const Budget& budget, Observer& observer) {
  if (project.baseline.run.ranks == 0 || !project.baseline.run.exit.ok()) return {};
  return profile_program(project, {.limits = budget.share(Share::plan_profiling)}, observer).features;
}

// A worker's fixed time shifts the balance on small inputs, so the balance is found for both a medium and a
// large input.
std::vector<Sharing> balance_on(const Domain& domain, const PreparedProject& project, const Budget& budget,
                                Observer& observer) {
  std::vector<Sharing> all;
  const std::set<Values> inputs{domain.at(0.65), domain.at(0.95)};
  for (const Values& input : inputs) {
    const Seconds deadline = now() + share_of(budget.left(), Share::plan_work_shares) / inputs.size();
    std::ranges::copy(balance_shares(project, input, deadline, observer), std::back_inserter(all));
  }
  return all;
}

std::vector<Values> variants_with(const std::vector<Sharing>& sharings, Settings settings) {
  for (const Sharing& found : sharings) add_variant_value(settings, found.variant, found.value);
  return combinations_for(settings, {});
}

}  // namespace

PlanResult make_plan(const PlanOptions& options, Observer& observer) {
  Budget budget(options.project.settings.budget);
  const fs::path& root = options.project.root;
  require_plannable(options.project.settings);
  read_plans(root);  // A damaged plan is better reported now than after the work.
  const ProjectLock busy(root);
  const Domain domain(options.project.settings.declared.inputs,
                      describe_files(options.project.settings, root));

  const PreparedProject project = prepare_for_plan(options.project, budget, observer);
  PlanRecord record{.program = root.filename(), .features = features_of(project, budget, observer)};
  PlanResult result{.plan = {.processor = project.baseline.processor, .settings = options.project.settings},
                    .sharings = balance_on(domain, project, budget, observer)};
  const std::vector<Values> variants = variants_with(result.sharings, project.settings);
  VariantTimer timer(project, variants, budget, options.seed, observer);
  std::optional<SampledExecutor> sampled;
  if (project.settings.sample) sampled.emplace(timer, project, variants, options.seed, observer);
  LoggingExecutor executor(timer, variants, project.settings, observer, "input");
  LoggingExecutor search(sampled ? static_cast<VariantExecutor&>(*sampled) : timer, variants,
                         project.settings, observer, sampled ? "sample" : "input");
  Exploration found = explore(domain, variants.size(), search,
                              options.most_inputs.value_or(usual_most_inputs(domain)), options.seed);
  if (sampled) result.unconfirmed = confirm_on_full_inputs(found.probes, executor);
  std::vector<size_t> kept = proven_variants(found.probes, timer);
  if (kept.empty())
    budget.refuse_unfinished("run", {.build = project.baseline.costs.build, .run = budget.total() / 4});
  settle(result, variants, kept, found.probes, timer);
  result.plan.verified = timer.coverage().verified;
  write_plan(root, result.plan);
  result.elapsed = budget.spent();

  timer.measure_thoroughly(test_runs);
  LoggingExecutor examination(timer, variants, project.settings, observer, "test");
  const std::vector<Probe> tests = measure_all(domain, result.plan, kept, options, examination);
  // The test may have shown that a variant is wrong.
  if (std::erase_if(kept, [&](size_t variant) { return !timer.is_running(variant); }) > 0 ||
      timer.untuned() != result.plan.untuned) {
    if (kept.empty()) throw Failure("no variant that the plan had is left");
    settle(result, variants, kept, found.probes, timer);
    write_plan(root, result.plan);
  }
  record.plan = result.plan;
  record.tests = among(kept, tests);
  std::erase_if(record.tests, [&](const Probe& test) { return test.timings.size() < kept.size(); });
  if (!record.tests.empty()) {
    const size_t single = best_single_variant(record.tests);
    result.test = {score_picks(record.tests,
                               [&](size_t index) { return result.plan.choose(record.tests[index].input); }),
                   result.plan.variants[single], score_picks(record.tests, [&](size_t) { return single; })};
  }
  try {
    store_plan_record(root, record);
  } catch (const std::runtime_error& error) {
    observer.note(fmt::format("the plan could not be added to your collected plans: {}", error.what()));
  }

  for (size_t variant = 0; variant < variants.size(); ++variant) {
    if (is_among(variant, kept)) continue;
    result.rejected[describe(variants[variant])] =
        !timer.is_running(variant) ? timer.rejected().at(variant)
        : std::ranges::none_of(found.probes,
                               [&](const Probe& probe) { return timer.allows(variant, probe.input); })
            ? R"(the "constraints" allow it on no input that was measured)"
            : "far behind wherever it ran, so its output was never seen";
  }
  for (const Platform& platform : project.settings.declared.platforms) {
    if (!platform.missing.empty()) result.skipped[platform.name] = platform.missing;
  }
  result.expected_loss = found.expected_loss;
  result.out_of_time = found.out_of_time && kept.size() > 1;
  result.coverage = timer.coverage();
  for (const size_t variant : kept) result.builds[describe(variants[variant])] = timer.build_of(variant);
  result.unchecked = timer.unchecked();
  project.workspace->empty(true);
  return result;
}

}  // namespace autobuild
