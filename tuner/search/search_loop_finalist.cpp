// The part of the SearchLoop that follows the trials: it minimises the leader's flags, and builds, tests and
// confirms the finalist.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuner/search/search_loop.hpp"
#include "tuner/trials/trial_confirmation.hpp"

namespace autobuild {

bool SearchLoop::build_leader_whole() {
  if (const Seconds expected = trial_set_.whole_build_cost(leader()); expected > Seconds(0))
    observer_.step(
        "build", fmt::format("trial {} from all sources, in about {}", leader(), format_duration(expected)));
  return trial_set_.build_whole(leader(), time_for_whole_build());
}

void SearchLoop::minimise_leader() {
  const size_t done = trial_set_.trials().size();
  const size_t cap = rules_.most_trials.value_or(2000);
  if (trial_set_.gain(leader()) <= std::log(smallest_gain)) return;
  if (cap <= done) return observer_.note("--trials leaves no trial for finding which flags matter");
  observer_.activity(fmt::format("finding which flags of trial {} matter", leader()));
  const Minimised minimised =
      minimise_flags(trial_set_, leader(), strategy_.simplify(trial_set_.observations(leader())), cap - done,
                     trial_set_.time_left() - time_for_the_end());
  contributions_ = minimised.contributions;
  minimised_ = leader();
  if (minimised.winner != leader())
    observer_.step("shrink", fmt::format("trial {} does as well as trial {} with fewer flags",
                                         minimised.winner, leader()));
  set_leaders(minimised.winner, {});
}

bool SearchLoop::is_challenged() const {
  return locked_trial_ && trial_set_.is_running(*locked_trial_) && leader() != locked_trial_;
}

// Compares the leader with the lock's configuration on fresh pairs of runs, by the same test as a gain over
// the baseline.
bool SearchLoop::leader_beats_lock() {
  const double edge = trial_set_.gain(leader()) - trial_set_.gain(*locked_trial_);
  const Seconds keep = confirmation_time(2 * fewest_pairs);
  const Seconds build = trial_set_.whole_build_cost(leader());
  if (leader() == baseline_id || edge <= std::log(smallest_gain) ||
      trial_set_.time_left() - build < 2 * confirmation_time(fewest_pairs) || !build_leader_whole())
    return false;
  observer_.step("confirm", fmt::format("trial {} against the lock's, on fresh runs", leader()));
  // The lock's configuration takes the baseline's place.
  const auto trial_for = [&](TrialId id) { return id == baseline_id ? *locked_trial_ : id; };
  const Measure trials = trial_set_.measure(RunKind::estimate);
  const Measure measure{
      [&](TrialId id) { return trials.alone(trial_for(id)); },
      [&](const TrialIds& pair) { return trials.interleaved({trial_for(pair[0]), trial_for(pair[1])}); }};
  // The leader was chosen for looking best, so its advantage is overestimated and would ask for too few
  // pairs.
  const int pairs = std::max(pairs_to_confirm(edge, trial_set_.tail_noise()), lock_comparison_pairs);
  const auto lock_comparison =
      confirm(measure, leader(), pairs, ~rules_.seed, [&] { return trial_set_.time_left() > keep; });
  return lock_comparison ? lock_comparison->confirmed : !trial_set_.is_running(*locked_trial_);
}

// Called when the leader has failed its whole build, the project's tests or a run of the confirmation. The
// choices that all such failures share are the suspects, so the next finalist is the best trial that lacks at
// least one of them.
void SearchLoop::add_runner_up() {
  const auto parts_of = [](const Trial& trial) {
    const std::vector<Choice> choices = trial.configuration.choices();
    std::set<Choice> parts(choices.begin(), choices.end());
    parts.insert({"toolchain", trial.configuration.toolchain, ""});
    return parts;
  };
  std::set<Choice> suspects = parts_of(trial_set_.trial(leader()));
  failed_finalists_.push_back(leader());
  TrialIds others;
  for (const Trial& trial : trial_set_.trials()) {
    if (trial.failed_tests() || is_among(trial.number, failed_finalists_))
      std::erase_if(suspects,
                    [parts = parts_of(trial)](const Choice& each) { return !parts.contains(each); });
    if (trial_set_.is_running(trial.number) && trial_set_.gain(trial.number) > std::log(smallest_gain))
      others.push_back(trial.number);
  }
  std::ranges::stable_sort(others, std::greater(), [&](TrialId each) {
    return std::pair(!std::ranges::includes(parts_of(trial_set_.trial(each)), suspects),
                     trial_set_.gain(each) - trial_set_.error(each));
  });
  const TrialIds built = std::exchange(leaders_, {leader()});
  for (const TrialId next : others) {
    const Seconds spare = trial_set_.time_left() - trial_set_.whole_build_cost(next) -
                          trial_set_.test_cost() - confirmation_time(fewest_pairs);
    if (spare < Seconds(0)) return;
    if (is_among(next, built) || trial_set_.rebuild(next, spare)) return leaders_.push_back(next);
  }
}

std::optional<Verdict> SearchLoop::confirm_leader() {
  // The confirmation may take a little of the time that was kept for a diagnosis.
  const bool diagnoses = std::ranges::any_of(trial_set_.trials(), &Trial::misbehaved);
  const Seconds keep = share(Share::diagnosis) / (diagnoses ? 1.2 : 10);
  auto result =
      confirm_trial(trial_set_, leader(), keep, share(Share::overrun), rules_.seed + leader(), observer_);
  // If trials ran only a part, this may be the first sign that fused multiply-add changes the output.
  if (!result && trial_set_.executor().whole_run_costs() &&
      time_for_whole_build() > trial_set_.whole_build_cost(leader()) &&
      trial_set_.repair(leader(), time_for_whole_build()) && trial_set_.passes_tests(leader()))
    result =
        confirm_trial(trial_set_, leader(), keep, share(Share::overrun), ~rules_.seed + leader(), observer_);
  trial_set_.publish({});
  if (!result) return std::nullopt;
  if (result->confirmation.confirmed)
    estimate_contributions(trial_set_, leader(), result->confirmation.speedup.estimate, strategy_,
                           contributions_);
  return Verdict{leader(), result->confirmation, contributions_, result->workload_speedups};
}

Verdict SearchLoop::confirm_finalist() {
  if (is_challenged() && !leader_beats_lock()) {
    std::erase(leaders_, *locked_trial_);
    leaders_.insert(leaders_.begin(), *locked_trial_);
    if (minimised_ != locked_trial_) contributions_.clear();
  }
  // The lock's configuration is timed even if it seems to gain nothing, since only a measurement can remove
  // it from the lock.
  const auto deserves_confirming = [&] {
    return leader() != baseline_id && trial_set_.is_running(leader()) &&
           (leader() == locked_trial_ || trial_set_.gain(leader()) > std::log(smallest_gain));
  };
  for (; !leaders_.empty() && deserves_confirming();
       leaders_.erase(leaders_.begin()), contributions_.clear()) {
    const TrialId finalist = leader();
    // A runner-up that can be built in the time left is better than a leader that cannot.
    const auto fits = [&](TrialId id) {
      return id != baseline_id && trial_set_.gain(id) > std::log(smallest_gain) &&
             trial_set_.whole_build_cost(id) <= time_for_whole_build();
    };
    if (finalist != locked_trial_ && !fits(finalist) && std::ranges::any_of(leaders_, fits)) continue;
    const bool built = build_leader_whole();
    if (!built && trial_set_.is_running(finalist)) {
      observer_.note(
          fmt::format("the budget ran out while trial {} was built whole, so it is not confirmed", finalist));
      break;
    }
    observer_.activity(fmt::format("testing trial {}", finalist));
    if (!built || !trial_set_.passes_tests(finalist)) {
      if (!built) trial_set_.publish({finalist});
      add_runner_up();
      continue;
    }
    if (const std::optional<Verdict> verdict = confirm_leader()) return *verdict;
    if (trial_set_.time_left() < confirmation_time(fewest_pairs)) break;
    add_runner_up();
  }
  return {};
}

Verdict SearchLoop::confirm_runner_up() {
  add_runner_up();
  leaders_.erase(leaders_.begin());
  contributions_.clear();
  return leaders_.empty() ? Verdict() : confirm_finalist();
}

}  // namespace autobuild
