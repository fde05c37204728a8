#include "tuner/search/search_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuner/trials/trial_confirmation.hpp"

namespace autobuild {
namespace {

constexpr size_t first_trials = 6;
constexpr size_t most_leaders = 3;
constexpr int challenge_rounds = 6;
constexpr int lock_comparison_pairs = 4 * fewest_pairs;
// The search stops after this many trials without progress.
constexpr size_t patience = 60;
constexpr size_t patience_for_each_worker = 8;

Seconds kept_for_minimising(const SearchRules& rules, const TrialSet& trial_set, TrialId leader) {
  return rules.confirms
             ? std::min(share_of(rules.budget, Share::minimisation), time_to_minimise(trial_set, leader))
             : Seconds(0);
}

}  // namespace

Seconds SearchLoop::confirmation_time(int pairs) const {
  return rules_.confirms ? confirmation_cost(trial_set_, leader(), pairs) : Seconds(0);
}

// The time that a batch of builds may take, which leaves just enough to confirm the leader.
Seconds SearchLoop::time_to_build() const {
  return trial_set_.time_left() - trial_set_.whole_build_cost(leader()) - confirmation_time(fewest_pairs);
}

// Without the finalist's whole build the search is lost, so that build may go a little over the budget.
Seconds SearchLoop::time_for_whole_build() const {
  return trial_set_.time_left() + share(Share::overrun) - trial_set_.test_cost() -
         confirmation_time(fewest_pairs);
}

bool SearchLoop::build_leader_whole() {
  if (const Seconds expected = trial_set_.whole_build_cost(leader()); expected > Seconds(0))
    observer_.step(
        "build", fmt::format("trial {} from all sources, in about {}", leader(), format_duration(expected)));
  return trial_set_.build_whole(leader(), time_for_whole_build());
}

// The time reserved for the steps after the search: the finalist's whole build, the confirmation, the
// comparison with the lock's configuration, the project's tests, and the search for the cause of a wrong
// output.
Seconds SearchLoop::time_for_the_end() const {
  const Seconds wanted =
      confirmation_time(pairs_to_confirm(trial_set_.gain(leader()), trial_set_.tail_noise()));
  const bool diagnoses = rules_.confirms && std::ranges::any_of(trial_set_.trials(), &Trial::misbehaved);
  const Seconds lock_comparison =
      is_challenged() ? std::min(lock_comparison_pairs * trial_set_.run_cost({baseline_id, leader()}),
                                 share(Share::lock_comparison))
                      : Seconds(0);
  const bool is_long = trial_set_.executor().whole_run_costs().value_or(WholeRunCosts()).is_long;
  return std::max(confirmation_time(fewest_pairs + 2),
                  std::min(wanted, share(is_long ? Share::long_confirmation : Share::confirmation))) +
         lock_comparison + trial_set_.whole_build_cost(leader()) + 2 * trial_set_.test_cost() +
         (diagnoses ? share(Share::diagnosis) : Seconds(0));
}

// The time that trials must leave unspent. Until the first few trials have run, only the shortest
// confirmation is reserved.
Seconds SearchLoop::closing_time() const {
  if (trial_set_.trials().size() < first_trials)
    return confirmation_time(trial_set_.trials().empty() ? fewest_pairs : fewest_pairs + 1) +
           trial_set_.whole_build_cost(leader()) + trial_set_.test_cost();
  const Seconds race = std::min(share(Share::final_race), 5 * trial_set_.run_cost(leaders_));
  // Another worker's last trial may be the best, and then has to be built here.
  const Seconds adoption =
      others_.count > 0 && rules_.confirms
          ? Seconds(trial_set_.trials().back().build_seconds) + 4 * trial_set_.run_cost({leader()})
          : Seconds(0);
  return time_for_the_end() + race + adoption + kept_for_minimising(rules_, trial_set_, leader());
}

// If --trials allows many trials, some of them are kept for flag minimisation.
size_t SearchLoop::most_searching_trials() const {
  const size_t cap = rules_.most_trials.value_or(1000);
  return cap - (cap > 2 * first_trials && rules_.confirms ? std::min<size_t>(cap / 4, 10) : 0);
}

bool SearchLoop::is_stuck() const {
  return rules_.confirms &&
         trial_set_.trials().size() >=
             last_progress_ + std::max({patience, patience_for_each_worker * others_.count, last_progress_});
}

bool SearchLoop::may_go_on() const {
  return !is_stuck() && trial_set_.trials().size() < most_searching_trials() &&
         trial_set_.time_left() > closing_time();
}

BatchLimits SearchLoop::next_batch_limits() const {
  const size_t done = trial_set_.trials().size();
  const Seconds run = trial_set_.run_cost({leader()});
  const Seconds time = trial_set_.time_left() - closing_time() - run;
  const auto cost = [this, run, time](const Configuration& each) -> std::optional<Seconds> {
    const std::optional<Seconds> build = trial_set_.build_cost(each);
    // A trial is of no use if there would be no time to build it whole as the finalist.
    const Seconds more_at_the_end = trial_set_.whole_build_cost(each) - trial_set_.whole_build_cost(leader());
    if (!build || (more_at_the_end > Seconds(0) && *build + 1.4 * run + more_at_the_end > time))
      return std::nullopt;
    return *build + 1.4 * run;
  };
  BatchLimits limits{.time = time, .cost = cost};
  // A larger batch shares one run of the leader and uses all cores for building. A smaller batch lets the
  // search learn sooner.
  const double affordable =
      done == 0 ? 0 : share(Share::batch) / (Seconds(trial_set_.trials().back().build_seconds) + run);
  limits.trials = std::max(std::min<size_t>(trial_set_.executor().parallel_builds(), done == 0 ? 4 : 8),
                           static_cast<size_t>(std::min(affordable, 4.0)));
  if (done < first_trials) limits.trials = std::min(limits.trials, first_trials - done);
  limits.workers = others_.count + 1;
  // Many workers learn from each other so fast that a batch would soon be out of date. Before the first
  // results, the strongest recipes are spread over the workers.
  if (others_.count > 0) limits.trials = std::min(limits.trials, done == 0 ? 1 : 1 + 7 / limits.workers);
  const size_t most = most_searching_trials();
  limits.trials = is_stuck() ? 0 : std::min(limits.trials, most - std::min(most, done + others_.trials));
  return limits;
}

// The challenger's log gain over the leader, less a small price for each extra flag, so that the shorter of
// two equally fast configurations wins. The price has a limit, since a mix of files has many flags.
double SearchLoop::edge_of(TrialId challenger) const {
  const auto size = [&](TrialId each) {
    return each == baseline_id ? 2 : std::ssize(trial_set_.trial(each).configuration.choices());
  };
  const auto more = static_cast<double>(size(challenger) - size(leader()));
  return trial_set_.gain(challenger) - trial_set_.gain(leader()) - 0.003 * std::clamp(more, -4.0, 4.0);
}

void SearchLoop::set_leaders(TrialId first, const TrialIds& others) {
  const TrialId before = leader();
  TrialIds all = leaders_;
  for (const TrialId id : others) {
    if (!is_among(id, all)) all.push_back(id);
  }
  if (!is_among(first, all)) all.push_back(first);
  std::ranges::stable_sort(all, std::greater(), [&](TrialId each) {
    return std::pair(each == first, trial_set_.gain(each) - trial_set_.error(each));
  });
  leaders_.clear();
  for (const TrialId id : all) {
    const bool kept =
        trial_set_.is_running(id) && leaders_.size() < most_leaders && (id != baseline_id || id == first);
    if (kept) leaders_.push_back(id);
    if (!kept && id != locked_trial_) trial_set_.release(id);
  }
  if (leaders_.empty()) leaders_ = {baseline_id};
  if (leader() == before) return;
  if (trial_set_.gain(leader()) > trial_set_.gain(before) + 0.02 + 3 * trial_set_.error(leader()))
    last_progress_ = trial_set_.trials().size();
  observer_.leader(leader() != baseline_id ? &trial_set_.trial(leader()) : nullptr);
}

void SearchLoop::challenge(TrialIds challengers) {
  const TrialIds all = challengers;
  TrialId best = leader();
  for (int rounds = 1; trial_set_.is_running(leader()); ++rounds) {
    std::erase_if(challengers, [&](TrialId each) {
      return each == leader() || edge_of(each) < std::max(0.004, 0.7 * trial_set_.error(each));
    });
    if (challengers.empty()) break;
    const TrialId first = std::ranges::max(challengers, {}, [&](TrialId each) { return edge_of(each); });
    // A challenger that is far behind the best challenger stops running, even if it is ahead of the leader.
    std::erase_if(challengers, [&](TrialId each) {
      return edge_of(first) - edge_of(each) > 2.5 * trial_set_.error(each);
    });
    const bool proven =
        rounds > 1 && edge_of(first) > 2 * trial_set_.error(first) && (challengers.size() == 1 || rounds > 2);
    challengers.push_back(leader());
    const Seconds keep = trial_set_.trials().size() < first_trials ? rules_.budget - share(Share::early_races)
                                                                   : time_for_the_end();
    const bool is_beaten_elsewhere = trial_set_.gain(first) + 2 * trial_set_.error(first) < others_.best_gain;
    if (proven || is_beaten_elsewhere || rounds == challenge_rounds ||
        trial_set_.run_cost(challengers) > trial_set_.time_left() - keep) {
      best = first;
      break;
    }
    observer_.activity(fmt::format("racing trial {}, round {}", first, rounds + 1));
    trial_set_.round(challengers);
  }
  set_leaders(best, all);
}

void SearchLoop::final_race() {
  TrialIds ids = leaders_;
  std::erase(ids, baseline_id);
  // The race may use all the time that the trials left unspent.
  const Seconds keep = time_for_the_end() + kept_for_minimising(rules_, trial_set_, leader());
  ids = trial_set_.run_while(ids, [&](const TrialIds& racing, int rounds) {
    observer_.activity(fmt::format("racing {}, round {}", counted(racing.size(), "build"), rounds + 1));
    return rounds < 30 && trial_set_.run_cost(racing) <= trial_set_.time_left() - keep;
  });
  if (ids.empty()) return set_leaders(baseline_id, {});
  const TrialId best =
      std::ranges::max(ids, {}, [&](TrialId each) { return trial_set_.gain(each) - trial_set_.error(each); });
  set_leaders(trial_set_.gain(best) > 0 ? best : baseline_id, {});
}

void SearchLoop::resume(const std::vector<Trial>& earlier) {
  if (earlier.empty()) return;
  last_progress_ = earlier.size();
  challenge(trial_set_.resume(earlier, most_leaders, time_to_build()));
}

void SearchLoop::start_from(const Configuration& locked, bool holds) {
  if (rules_.most_trials == 0) return;
  // A failure of this trial removes the lock's winner, so it must be the very build that the lock describes.
  trial_set_.require_next_whole();
  const TrialIds entered = trial_set_.enter({{locked}}, time_to_build(), baseline_id);
  if (entered.empty()) return;
  if (holds) locked_trial_ = entered.front();
  observer_.note(fmt::format("trial {} is the lock's configuration", entered.front()));
  challenge(trial_set_.screen(entered, leader(), time_to_build()));
}

bool SearchLoop::run_batch() {
  const BatchLimits limits = next_batch_limits();
  if (limits.trials == 0) return false;
  const TrialIds entered =
      trial_set_.enter(strategy_.propose(trial_set_.observations(leader()), limits), time_to_build());
  if (entered.empty()) return false;
  challenge(trial_set_.screen(entered, leader(), time_to_build()));
  return true;
}

void SearchLoop::run_trials() {
  while (run_batch()) {
  }
  final_race();
}

bool SearchLoop::take_up(TrialIds& adopted, size_t count, double doubt) {
  constexpr int first_rounds = 2;
  const auto lead_of = [&](TrialId id) { return edge_of(id) - doubt * trial_set_.error(id); };
  std::erase_if(adopted,
                [&](TrialId id) { return !trial_set_.is_running(id) || !trial_set_.trial(id).speedup; });
  std::ranges::stable_sort(adopted, std::greater(),
                           [&](TrialId id) { return edge_of(id) - trial_set_.error(id); });
  TrialIds chosen;
  Seconds spare = trial_set_.time_left() - confirmation_time(fewest_pairs);
  for (const TrialId id : adopted) {
    const Configuration& configuration = trial_set_.trial(id).configuration;
    const Seconds cost = trial_set_.build_cost(configuration).value_or(Seconds(1e9)) +
                         first_rounds * trial_set_.run_cost({id, leader()});
    if (chosen.size() == count || lead_of(id) <= 0 ||
        cost + trial_set_.whole_build_cost(configuration) > spare)
      continue;
    spare -= cost;
    chosen.push_back(id);
  }
  if (chosen.empty()) return false;
  std::erase_if(adopted, [&](TrialId id) { return is_among(id, chosen); });
  TrialIds racing = trial_set_.rebuild(chosen, time_to_build());
  const TrialIds built = racing;
  racing.push_back(trial_set_.is_running(leader()) ? leader() : baseline_id);
  for (int round = 0; round < first_rounds && racing.size() > 1; ++round) trial_set_.round(racing);
  std::erase_if(racing, [&](TrialId id) { return !is_among(id, built); });
  challenge(racing);
  for (const TrialId id : chosen) {
    if (!is_among(id, racing)) trial_set_.release(id);
  }
  return true;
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

}  // namespace autobuild
