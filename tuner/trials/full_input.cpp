#include "tuner/trials/full_input.hpp"

#include <fmt/core.h>

#include "tuner/space/variants.hpp"
#include "tuner/trials/local_executor.hpp"

namespace autobuild {

bool confirm_on_full_input(const VerifiedRunner& full_input, TrialSet& trial_set,
                           std::optional<TrialId> locked_trial, Budget& budget, uint64_t seed,
                           Verdict& verdict, SampledSearch& search, Observer& observer) {
  budget.reserve({});
  if (!verdict.finalist) return true;
  search.speedup = verdict.confirmation.speedup;
  if (!verdict.confirmation.confirmed && verdict.finalist != locked_trial) return true;
  search.failure.clear();
  const TrialId finalist = *verdict.finalist;
  const Values values = values_of(trial_set.trial(finalist).configuration);
  observer.step("confirm", fmt::format("trial {} against the baseline, on the full input", finalist));
  const auto measure = [&](TrialId id) -> std::optional<double> {
    const Outcome outcome =
        id == baseline_id ? full_input.run_baseline() : full_input.run(trial_name(id), values);
    if (outcome.status == TrialStatus::ok) return outcome.cost;
    search.failure = "on the full input, " + outcome.reason;
    trial_set.reject(finalist, outcome.status, search.failure);
    return std::nullopt;
  };
  auto confirmation = confirm(
      measure, finalist, most_long_pairs, seed, [&] { return budget.left() > 2 * full_input.run_cost(); },
      fewest_long_pairs);
  // The runs on the sample have already ruled out noise at the 99% level. What remains to be shown is that
  // the gain carries over to the full input, for which the 95% interval is enough.
  if (confirmation && verdict.confirmation.confirmed)
    confirmation->confirmed = confirmation->speedup.low > smallest_gain;
  search.reached_full_input = true;
  verdict = confirmation ? Verdict{verdict.finalist, *confirmation, verdict.contributions, {}} : Verdict();
  const Seconds fewest_pairs_take = 2 * fewest_long_pairs * full_input.run_cost();
  if (confirmation || budget.left() < fewest_pairs_take) return true;
  budget.reserve(fewest_pairs_take);
  return false;
}

}  // namespace autobuild
