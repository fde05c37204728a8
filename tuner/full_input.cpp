#include "tuner/full_input.hpp"

#include <fmt/core.h>

#include "tuner/sampled_input.hpp"
#include "tuner/variants.hpp"
#include "tuner/workshop.hpp"

namespace autobuild {
namespace {

constexpr int runs_to_learn_from = 2 + experiments_per_round;
constexpr int most_full_pairs = 12;

}  // namespace

FullInput::FullInput(Session& session, Baseline baseline, Budget& budget, uint64_t seed)
    : session_(session), budget_(budget), seed_(seed) {
  const SampleSettings& wanted = *session.settings().sample;
  // First, so that a bad matrix is reported before a long run.
  const SampledInput sample = search_sample(session, seed);
  run_baseline(session, baseline, &budget);
  const Seconds pair = 2.1 * baseline.costs.run;
  budget.reserve(fewest_long_pairs * pair + (runs_to_learn_from - 1) * baseline.costs.run);
  Costs on_the_sample = baseline.costs;
  on_the_sample.run *= wanted.run.empty() ? wanted.fraction : 0;
  if (baseline.run.exit.ok()) budget.require_enough(on_the_sample, runs_to_learn_from);
  examiner_.emplace(session, baseline, 1);
  budget.reserve({});
  budget.reserve(std::clamp(0.4 * budget.left(), fewest_long_pairs * pair, most_full_pairs * pair));
  search_.sample = sample.description;
  session.observer().step("sample", "searching on " + search_.sample);
  session.stand_in(sample.stand_in);
}

void FullInput::confirm(Verdict& verdict, std::vector<Trial>& trials, std::optional<Entrant> holder) {
  budget_.reserve({});
  if (!verdict.finalist) return;
  search_.speedup = verdict.confirmation.speedup;
  if (!verdict.confirmation.confirmed && verdict.finalist != holder) return;
  Trial& trial = trials.at(*verdict.finalist - 1);
  const StandIn sample = session_.stand_in({});
  session_.observer().step("confirm",
                           fmt::format("trial {} against the baseline, on the full input", trial.number));
  const auto measure = [&](Entrant entrant) -> std::optional<double> {
    const Outcome outcome = entrant == baseline_entrant
                                ? examiner_->run_baseline()
                                : examiner_->run({trial_name(entrant), values_of(trial.configuration)});
    if (outcome.status == TrialStatus::ok) return outcome.cost;
    trial.status = outcome.status;
    trial.reason = search_.failure = "on the full input, " + outcome.reason;
    trial.speedup.reset();
    return std::nullopt;
  };
  auto confirmation = autobuild::confirm(
      measure, trial.number, most_full_pairs, seed_,
      [&] { return budget_.left() > 2 * examiner_->run_cost(); }, fewest_long_pairs);
  // The sample has ruled out luck at 99%, on runs of its own. What is left to show is that the gain carries
  // over.
  if (confirmation && verdict.confirmation.confirmed)
    confirmation->confirmed = confirmation->speedup.low > smallest_gain;
  search_.reached_full_input = true;
  verdict = confirmation ? Verdict{verdict.finalist, *confirmation, verdict.worths, {}} : Verdict();
  session_.stand_in(sample);
}

}  // namespace autobuild
