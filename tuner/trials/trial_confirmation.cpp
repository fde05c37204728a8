#include "tuner/trials/trial_confirmation.hpp"

#include <fmt/core.h>

#include "measure/timing/interleaved_confirmation.hpp"

namespace autobuild {
namespace {

std::optional<TrialConfirmation> confirm_in_pairs(TrialSet& trial_set, TrialId finalist, Seconds keep,
                                                  uint64_t seed, Observer& observer) {
  for (int run = 0; run < trial_set.executor().runs_to_time_functions(); ++run) {
    if (run > 0) trial_set.run(baseline_id, RunKind::followed);  // Its first run was sampled too.
    if (!trial_set.run(finalist, RunKind::followed)) return std::nullopt;
  }
  const Seconds pair = confirmation_cost(trial_set, finalist, 1);
  // Time that the search left over is spent on more pairs, which narrow the interval.
  const int spare = static_cast<int>(std::min(trial_set.time_left() / (2 * pair), 30.0));
  const int pairs = std::max(pairs_to_confirm(trial_set.gain(finalist), trial_set.tail_noise()), spare);
  observer.step("confirm", fmt::format("trial {} against the baseline, on up to {} pairs of fresh runs",
                                       finalist, pairs));
  observer.activity(fmt::format("confirming trial {}", finalist));
  std::map<size_t, std::map<TrialId, Vector>> workloads;
  Measure measure = trial_set.measure(RunKind::whole);
  measure.alone = [&](TrialId id) -> Cost {
    const std::optional<Outcome> outcome = trial_set.run(id, RunKind::whole);
    if (!outcome) return std::nullopt;
    for (size_t index = 0; index < outcome->parts.size(); ++index)
      workloads[index][id].push_back(outcome->parts[index]);
    return outcome->cost;
  };
  const auto confirmation =
      confirm(measure, finalist, pairs, seed, [&] { return trial_set.time_left() > pair + keep; });
  if (!confirmation) return std::nullopt;
  TrialConfirmation result{*confirmation, {}};
  for (auto& [index, costs] : workloads)
    result.workload_speedups.push_back(judge_pairs(costs[baseline_id], costs[finalist]).speedup.estimate);
  return result;
}

std::optional<Confirmation> confirm_from_few_runs(TrialSet& trial_set, TrialId finalist,
                                                  const ConfirmationTime& time, uint64_t seed,
                                                  Observer& observer) {
  observer.step(
      "confirm",
      fmt::format("trial {} against the baseline, on the whole job and on fresh pairs of its first part",
                  finalist));
  const auto run_part = [&](TrialId id) {
    observer.activity(fmt::format("confirming trial {} on the first part of the job", finalist));
    return trial_set.measure(RunKind::estimate).alone(id);
  };
  const auto run_whole = [&](TrialId id) {
    observer.activity(id == baseline_id ? "running the baseline whole"
                                        : fmt::format("running trial {} whole", id));
    const std::optional<Outcome> outcome = trial_set.run(id, RunKind::followed);
    return outcome ? outcome->whole : std::nullopt;
  };
  return confirm_long_job({run_part, run_whole, [&] { return trial_set.executor().earlier_whole_runs(); },
                           [&] { return trial_set.executor().can_run_part(finalist); }, time},
                          finalist, seed);
}

// The same measure, which first says which pair it is about to run.
Measure counting_pairs(Measure measure, TrialId finalist, const std::string& of_what, Observer& observer) {
  measure.interleaved = [=, &observer, run = measure.interleaved, pairs = 0](const TrialIds& ids) mutable {
    observer.activity(fmt::format("confirming trial {} on {}, pair {}", finalist, of_what, ++pairs));
    return run(ids);
  };
  return measure;
}

std::optional<Confirmation> confirm_in_whole_pairs(TrialSet& trial_set, TrialId finalist,
                                                   const ConfirmationTime& time, uint64_t seed,
                                                   Observer& observer) {
  observer.step(
      "confirm",
      fmt::format("trial {} against the baseline, on fresh pairs of the whole job and of its first part",
                  finalist));
  return confirm_interleaved_job(
      {counting_pairs(trial_set.measure(RunKind::estimate), finalist, "the first part", observer),
       counting_pairs(trial_set.measure(RunKind::followed), finalist, "the whole job", observer),
       [&] { return trial_set.executor().can_run_part(finalist); }, time},
      finalist, seed);
}

}  // namespace

Seconds confirmation_cost(const TrialSet& trial_set, TrialId finalist, int pairs) {
  // With fewer pairs of a part, a single slow run would spoil the test.
  constexpr int usual_part_pairs = 12;
  const Seconds pair = trial_set.run_cost({baseline_id, finalist});
  const std::optional<WholeRunCosts> whole = trial_set.executor().whole_run_costs();
  if (!whole) return pairs * pair;
  const Seconds finalist_run = whole->run * std::exp(-0.7 * std::max(trial_set.gain(finalist), 0.0));
  const int part_pairs = pairs <= fewest_pairs ? pairs : std::clamp(pairs, usual_part_pairs, most_part_pairs);
  if (whole->in_pairs)
    return part_pairs * pair + (pairs < 2 * most_part_pairs ? 1 : 3) * (whole->run + finalist_run);
  if (!whole->is_long) return pairs * (whole->run + finalist_run);
  const auto baseline_runs =
      static_cast<double>(fewest_whole_runs - 1 - std::min(whole->earlier, fewest_whole_runs - 1));
  // A gain that is small beside the noise needs more whole runs.
  const int finalist_runs = pairs <= most_part_pairs ? 1 : pairs < 3 * most_part_pairs ? 3 : 5;
  return part_pairs * pair + baseline_runs * whole->run + finalist_runs * finalist_run;
}

std::optional<TrialConfirmation> confirm_trial(TrialSet& trial_set, TrialId finalist, Seconds keep,
                                               Seconds overrun, uint64_t seed, Observer& observer) {
  const std::optional<WholeRunCosts> whole = trial_set.executor().whole_run_costs();
  if (!whole || !(whole->in_pairs || whole->is_long))
    return confirm_in_pairs(trial_set, finalist, keep, seed, observer);
  const ConfirmationTime time{[&] { return trial_set.time_left() - keep; }, trial_set.run_cost({baseline_id}),
                              whole->run, keep + overrun};
  const std::optional<Confirmation> confirmation =
      whole->in_pairs ? confirm_in_whole_pairs(trial_set, finalist, time, seed, observer)
                      : confirm_from_few_runs(trial_set, finalist, time, seed, observer);
  return confirmation ? std::optional(TrialConfirmation{*confirmation, {}}) : std::nullopt;
}

}  // namespace autobuild
