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
// The search stops after this many trials without progress.
constexpr size_t patience = 60;
constexpr size_t patience_for_each_worker = 8;

Seconds kept_for_minimising(const SearchRules& rules, const TrialSet& trial_set, TrialId leader) {
  return rules.confirms
             ? std::min(share_of(rules.budget, Share::minimisation), time_to_minimise(trial_set, leader))
             : Seconds(0);
}

}  // namespace

// The first few trials of flags may use time that is otherwise kept for the later steps.
size_t SearchLoop::first_trials_left() const {
  const size_t first = first_trials + strategy_.screening_trials();
  return first - std::min(first, trial_set_.trials().size());
}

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
  if (first_trials_left() > 0)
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
  if (first_trials_left() > 0) limits.trials = std::min(limits.trials, first_trials_left());
  limits.workers = others_.count + 1;
  // Many workers learn from each other so fast that a batch would soon be out of date. Before the first
  // results, the strongest recipes are spread over the workers.
  if (others_.count > 0) limits.trials = std::min(limits.trials, done == 0 ? 1 : 1 + 7 / limits.workers);
  const size_t most = most_searching_trials();
  limits.trials_left = is_stuck() ? 0 : most - std::min(most, done + others_.trials);
  limits.trials = std::min(limits.trials, limits.trials_left);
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
    const Seconds keep =
        first_trials_left() > 0 ? rules_.budget - share(Share::early_races) : time_for_the_end();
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

}  // namespace autobuild
