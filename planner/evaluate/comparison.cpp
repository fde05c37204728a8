#include "planner/evaluate/comparison.hpp"

#include "planner/evaluate/learners.hpp"
#include "planner/evaluate/platform_ranking.hpp"
#include "project/variants/resolution.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr size_t fewest_tests = 20;
constexpr size_t most_training = 50;
constexpr size_t runs_between_tries = 8;

// Adds one of `count` equally weighted scores to their mean.
void add_share(Score& mean, const Score& score, size_t count) {
  const auto share = 1 / static_cast<double>(count);
  mean = {mean.inputs + score.inputs, mean.near_best + share * score.near_best,
          mean.regret + share * score.regret, mean.total + share * score.total};
}

std::vector<Values> inputs_between(const std::vector<Probe>& probes, size_t first, size_t end) {
  std::vector<Values> inputs;
  for (size_t index = first; index < end; ++index) inputs.push_back(probes[index].input);
  return inputs;
}

// Simulates online learning, where the learner sees only the time of the variant that it ran. It starts by
// running each variant twice, learns again whenever its runs have grown by half, and runs a random variant
// now and then. All of those runs count in its score.
Score learn_online(const Learner& learner, const PlanRecord& record, uint64_t seed) {
  const std::vector<Probe>& stream = record.tests;
  const size_t variants = record.plan.variants.size();
  std::mt19937_64 random(seed);
  std::vector<Probe> seen;
  std::vector<size_t> ran;
  const auto run = [&](size_t variant) {
    const Probe& next = stream[ran.size()];
    seen.push_back({next.input, {{variant, next.timings.at(variant)}}});
    ran.push_back(variant);
  };
  while (ran.size() < std::min(2 * variants, stream.size())) run(ran.size() % variants);
  while (ran.size() < stream.size()) {
    const size_t end = std::min(ran.size() + ran.size() / 2, stream.size());
    for (const size_t pick :
         learner.choose(record.plan.domain(), seen, variants, inputs_between(stream, ran.size(), end)))
      run(random() % runs_between_tries == 0 ? random() % variants : pick);
  }
  return score_picks(stream, [&](size_t index) { return ran[index]; });
}

void compare_on(const PlanRecord& record, uint64_t seed, PlanEvaluation& evaluation) {
  const auto share = 1 / static_cast<double>(evaluation.plans);
  const size_t training = std::min(most_training, record.tests.size() / 2);
  const auto middle = record.tests.begin() + static_cast<ptrdiff_t>(training);
  const std::vector<Probe> seen(record.tests.begin(), middle);
  const std::vector<Probe> unseen(middle, record.tests.end());
  auto result = evaluation.learners.begin();
  const auto note = [&](const std::function<size_t(size_t)>& pick, size_t inputs) {
    add_share(result->offline, score_picks(unseen, pick), evaluation.plans);
    result++->measured_inputs += share * static_cast<double>(inputs);
  };
  note([&](size_t index) { return record.plan.choose(unseen[index].input); }, record.plan.probes.size());
  for (const Learner& learner : plan_learners()) {
    const Seconds start = now();
    const std::vector<size_t> picks = learner.choose(record.plan.domain(), seen, record.plan.variants.size(),
                                                     inputs_between(unseen, 0, unseen.size()));
    result->learning_seconds += share * (now() - start).count();
    add_share(*result->online, learn_online(learner, record, seed), evaluation.plans);
    note([&](size_t index) { return picks[index]; }, training);
  }
  note([single = best_single_variant(seen)](size_t) { return single; }, training);
}

// Ranks one program's kinds of platform from the other programs' plans, and scores that against its own
// plan's curves.
void rank_unseen(const PlanRecord& record, std::vector<PlanRecord> others, PlanEvaluation& evaluation) {
  std::erase_if(others, [&](const PlanRecord& other) { return other.program == record.program; });
  const Plan& plan = record.plan;
  const PlatformKind baseline = platform_of(plan.settings, plan.variants.front())->kind;
  const PlatformForecaster forecaster(others, record.features, plan.processor, baseline);
  const std::vector<Values> inputs = plan.domain().draw(200, 2);
  std::vector<Probe> probes;
  std::vector<size_t> picks;
  for (const auto& times : seconds_by_kind(plan, inputs)) {
    auto forecasts = forecaster.forecast(times.at(baseline));
    std::erase_if(forecasts, [&](const auto& each) { return !times.contains(each.first); });
    picks.push_back(static_cast<size_t>(std::ranges::max_element(forecasts, {}, [](const auto& each) {
                                          return each.second.speedup;
                                        })->first));
    Probe& probe = probes.emplace_back();
    for (const auto& [kind, time] : times) probe.timings[static_cast<size_t>(kind)].cost = time;
  }
  add_share(*evaluation.ranking, score_picks(probes, [&](size_t index) { return picks[index]; }),
            evaluation.ranked_programs);
  add_share(*evaluation.baseline_platform,
            score_picks(probes, [&](size_t) { return static_cast<size_t>(baseline); }),
            evaluation.ranked_programs);
}

}  // namespace

PlanEvaluation compare_learners(const std::vector<fs::path>& sources, uint64_t seed) {
  PlanEvaluation evaluation;
  const std::vector<PlanRecord> records = load_plan_records(sources, evaluation.warnings);
  const auto is_tested = [](const PlanRecord& each) {
    return each.tests.size() >= fewest_tests && !each.plan.settings.declared.inputs.empty();
  };
  evaluation.plans = std::ranges::count_if(records, is_tested);
  if (evaluation.plans == 0) {
    Words lines{"no collected plan has a test to compare learners on; `autobuild plan --test 200` makes one"};
    append(lines, evaluation.warnings);
    throw UsageError(join(lines, "\n"));
  }
  evaluation.learners.push_back({"plan", "a few questions"});
  for (const Learner& learner : plan_learners())
    evaluation.learners.push_back({learner.name, learner.readable, {}, Score()});
  evaluation.learners.push_back({"one-variant", "its name"});
  for (const PlanRecord& record : records) {
    if (is_tested(record)) compare_on(record, seed, evaluation);
  }

  std::vector<PlanRecord> ranked = records;
  std::erase_if(ranked,
                [](const PlanRecord& each) { return each.plan.settings.declared.platforms.size() < 2; });
  if (ranked.size() < 2) return evaluation;
  evaluation.ranked_programs = ranked.size();
  evaluation.ranking = evaluation.baseline_platform = Score();
  for (const PlanRecord& record : ranked) rank_unseen(record, ranked, evaluation);
  return evaluation;
}

}  // namespace autobuild
