#include "tuner/search/search_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t first_trials = 6;
constexpr size_t most_leaders = 3;
constexpr int challenge_rounds = 6;
constexpr int duel_pairs = 4 * fewest_pairs;
// The search stops after this many trials without progress.
constexpr size_t patience = 60;

Seconds kept_for_shrinking(const ContestRules& rules, const Roster& roster, Entrant leader) {
  return rules.confirms ? std::min(share_of(rules.budget, Share::minimisation), time_to_shrink(roster, leader)) : Seconds(0);
}

}  // namespace

Seconds Contest::confirmation_time(int pairs) const {
  return rules_.confirms ? pairs * roster_.run_cost({baseline_entrant, leader()}) : Seconds(0);
}

// The time reserved for the steps after the search: the confirmation, the comparison with the lock's
// configuration, the project's tests, and the search for the cause of a wrong output.
Seconds Contest::time_for_the_end() const {
  const Seconds wanted = confirmation_time(pairs_to_confirm(roster_.gain(leader()), roster_.wild_noise()));
  const bool diagnoses = rules_.confirms && std::ranges::any_of(roster_.trials(), &Trial::misbehaved);
  const Seconds duel =
      is_challenged() ? std::min(confirmation_time(duel_pairs), share(Share::lock_comparison)) : Seconds(0);
  return std::max(confirmation_time(fewest_pairs + 2), std::min(wanted, share(Share::confirmation))) + duel +
         2 * roster_.test_cost() + (diagnoses ? share(Share::diagnosis) : Seconds(0));
}

// The time that trials must leave unspent. Until the first few trials have run, only the shortest
// confirmation is reserved.
Seconds Contest::closing_time() const {
  if (roster_.trials().size() < first_trials)
    return confirmation_time(roster_.trials().empty() ? fewest_pairs : fewest_pairs + 1) +
           roster_.test_cost();
  const Seconds race = std::min(share(Share::final_race), 5 * roster_.run_cost(leaders_));
  return time_for_the_end() + race + kept_for_shrinking(rules_, roster_, leader());
}

Allowance Contest::next_allowance() const {
  const size_t done = roster_.trials().size();
  const size_t cap = rules_.most_trials.value_or(1000);
  // If --trials allows many trials, some of them are kept for flag minimisation.
  const size_t most = cap - (cap > 2 * first_trials && rules_.confirms ? std::min<size_t>(cap / 4, 10) : 0);
  const Seconds run = roster_.run_cost({leader()});
  Allowance allowance{.time = roster_.time_left() - closing_time() - run,
                      .cost = [this, run](const Configuration& each) -> std::optional<Seconds> {
                        const std::optional<Seconds> build = roster_.build_cost(each);
                        return build ? std::optional(*build + 1.4 * run) : std::nullopt;
                      }};
  // A larger batch shares one run of the leader and uses all cores for building. A smaller batch lets the
  // search learn sooner.
  const double affordable =
      done == 0 ? 0 : share(Share::batch) / (Seconds(roster_.trials().back().build_seconds) + run);
  allowance.trials =
      std::max(std::min<size_t>(lanes_, done == 0 ? 4 : 8), static_cast<size_t>(std::min(affordable, 4.0)));
  if (done < first_trials) allowance.trials = std::min(allowance.trials, first_trials - done);
  const bool stuck = rules_.confirms && done >= last_progress_ + std::max(patience, last_progress_);
  allowance.trials = stuck ? 0 : std::min(allowance.trials, most - std::min(most, done));
  return allowance;
}

// The challenger's log gain over the leader, less a small price for each extra flag, so that the shorter of
// two equally fast configurations wins.
double Contest::edge_of(Entrant challenger) const {
  const auto size = [&](Entrant each) {
    return each == baseline_entrant ? 2 : std::ssize(roster_.trial(each).configuration.choices());
  };
  const auto more = static_cast<double>(size(challenger) - size(leader()));
  return roster_.gain(challenger) - roster_.gain(leader()) - 0.003 * more;
}

void Contest::set_leaders(Entrant first, const Field& others) {
  const Entrant before = leader();
  Field all = leaders_;
  for (const Entrant entrant : others) {
    if (!is_among(entrant, all)) all.push_back(entrant);
  }
  if (!is_among(first, all)) all.push_back(first);
  std::ranges::stable_sort(all, std::greater(), [&](Entrant each) {
    return std::pair(each == first, roster_.gain(each) - roster_.error(each));
  });
  leaders_.clear();
  for (const Entrant entrant : all) {
    const bool kept = roster_.is_running(entrant) && leaders_.size() < most_leaders &&
                      (entrant != baseline_entrant || entrant == first);
    if (kept) leaders_.push_back(entrant);
    if (!kept && entrant != holder_) roster_.release(entrant);
  }
  if (leaders_.empty()) leaders_ = {baseline_entrant};
  if (leader() == before) return;
  if (roster_.gain(leader()) > roster_.gain(before) + 0.02 + 3 * roster_.error(leader()))
    last_progress_ = roster_.trials().size();
  observer_.leader(leader() != baseline_entrant ? &roster_.trial(leader()) : nullptr);
}

void Contest::challenge(Field challengers) {
  const Field all = challengers;
  Entrant best = leader();
  for (int rounds = 1; roster_.is_running(leader()); ++rounds) {
    std::erase_if(challengers, [&](Entrant each) {
      return each == leader() || edge_of(each) < std::max(0.004, 0.7 * roster_.error(each));
    });
    if (challengers.empty()) break;
    const Entrant first = std::ranges::max(challengers, {}, [&](Entrant each) { return edge_of(each); });
    // A challenger that is far behind the best challenger stops running, even if it is ahead of the leader.
    std::erase_if(challengers,
                  [&](Entrant each) { return edge_of(first) - edge_of(each) > 2.5 * roster_.error(each); });
    const bool proven =
        rounds > 1 && edge_of(first) > 2 * roster_.error(first) && (challengers.size() == 1 || rounds > 2);
    challengers.push_back(leader());
    const Seconds keep = roster_.trials().size() < first_trials ? rules_.budget - share(Share::early_races) : time_for_the_end();
    if (proven || rounds == challenge_rounds || roster_.run_cost(challengers) > roster_.time_left() - keep) {
      best = first;
      break;
    }
    observer_.activity(fmt::format("racing trial {}, round {}", first, rounds + 1));
    roster_.round(challengers);
  }
  set_leaders(best, all);
}

void Contest::final_race() {
  Field field = leaders_;
  std::erase(field, baseline_entrant);
  // The race may use all the time that the trials left unspent.
  const Seconds keep = time_for_the_end() + kept_for_shrinking(rules_, roster_, leader());
  field = roster_.heat(field, [&](const Field& runners, int rounds) {
    observer_.activity(fmt::format("racing {}, round {}", counted(runners.size(), "build"), rounds + 1));
    return rounds < 30 && roster_.run_cost(runners) <= roster_.time_left() - keep;
  });
  if (field.empty()) return set_leaders(baseline_entrant, {});
  const Entrant best =
      std::ranges::max(field, {}, [&](Entrant each) { return roster_.gain(each) - roster_.error(each); });
  set_leaders(roster_.gain(best) > 0 ? best : baseline_entrant, {});
}

void Contest::resume(const std::vector<Trial>& earlier) {
  if (earlier.empty()) return;
  last_progress_ = earlier.size();
  challenge(roster_.resume(earlier, most_leaders, roster_.time_left() - confirmation_time(fewest_pairs)));
}

void Contest::start_from(const Configuration& locked, bool holds) {
  if (rules_.most_trials == 0) return;
  const auto limit = [&] { return roster_.time_left() - confirmation_time(fewest_pairs); };
  const Field entered = roster_.enter({{locked}}, limit(), baseline_entrant);
  if (entered.empty()) return;
  if (holds) holder_ = entered.front();
  observer_.note(fmt::format("trial {} is the lock's configuration", entered.front()));
  challenge(roster_.screen(entered, leader(), limit()));
}

void Contest::run_trials() {
  const auto limit = [&] { return roster_.time_left() - confirmation_time(fewest_pairs); };
  for (Allowance allowance = next_allowance(); allowance.trials > 0; allowance = next_allowance()) {
    const Field entered =
        roster_.enter(strategy_.propose(roster_.observations(leader()), allowance), limit());
    if (entered.empty()) break;
    challenge(roster_.screen(entered, leader(), limit()));
  }
  final_race();
}

void Contest::shrink_leader() {
  const size_t done = roster_.trials().size();
  const size_t cap = rules_.most_trials.value_or(2000);
  if (roster_.gain(leader()) <= std::log(smallest_gain)) return;
  if (cap <= done) return observer_.note("--trials leaves no trial for finding which flags matter");
  observer_.activity(fmt::format("finding which flags of trial {} matter", leader()));
  const Shrunk shrunk = shrink(roster_, leader(), strategy_.simplify(roster_.observations(leader())),
                               cap - done, roster_.time_left() - time_for_the_end());
  worths_ = shrunk.worths;
  shrunk_ = leader();
  if (shrunk.winner != leader())
    observer_.step(
        "shrink", fmt::format("trial {} does as well as trial {} with fewer flags", shrunk.winner, leader()));
  set_leaders(shrunk.winner, {});
}

bool Contest::is_challenged() const { return holder_ && roster_.is_running(*holder_) && leader() != holder_; }

// Compares the leader with the lock's configuration on fresh pairs of runs, by the same test as a gain over
// the baseline.
bool Contest::leader_beats_holder() {
  const double edge = roster_.gain(leader()) - roster_.gain(*holder_);
  const Seconds keep = confirmation_time(2 * fewest_pairs);
  if (leader() == baseline_entrant || edge <= std::log(smallest_gain) ||
      roster_.time_left() < 2 * confirmation_time(fewest_pairs))
    return false;
  observer_.step("confirm", fmt::format("trial {} against the lock's, on fresh runs", leader()));
  const auto measure = [&](Entrant entrant) {
    const std::optional<Outcome> outcome = roster_.run(entrant == baseline_entrant ? *holder_ : entrant);
    return outcome ? std::optional(outcome->cost) : std::nullopt;
  };
  // The leader was chosen for looking best, so its advantage is overestimated and would ask for too few
  // pairs.
  const int pairs = std::max(pairs_to_confirm(edge, roster_.wild_noise()), duel_pairs);
  const auto duel =
      confirm(measure, leader(), pairs, ~rules_.seed, [&] { return roster_.time_left() > keep; });
  return duel ? duel->confirmed : !roster_.is_running(*holder_);
}

// Called when the leader has failed the project's tests. The choices that all such failures share are the
// suspects, so the next finalist is the best trial that lacks at least one of them.
void Contest::add_runner_up() {
  const auto parts_of = [](const Trial& trial) {
    const std::vector<Choice> choices = trial.configuration.choices();
    std::set<Choice> parts(choices.begin(), choices.end());
    parts.insert({"toolchain", trial.configuration.toolchain, ""});
    return parts;
  };
  std::set<Choice> suspects = parts_of(roster_.trial(leader()));
  Field others;
  for (const Trial& trial : roster_.trials()) {
    if (trial.failed_tests())
      std::erase_if(suspects,
                    [parts = parts_of(trial)](const Choice& each) { return !parts.contains(each); });
    if (roster_.is_running(trial.number) && roster_.gain(trial.number) > std::log(smallest_gain))
      others.push_back(trial.number);
  }
  std::ranges::stable_sort(others, std::greater(), [&](Entrant each) {
    return std::pair(!std::ranges::includes(parts_of(roster_.trial(each)), suspects),
                     roster_.gain(each) - roster_.error(each));
  });
  const Field built = std::exchange(leaders_, {leader()});
  for (const Entrant next : others) {
    const Seconds spare = roster_.time_left() - roster_.test_cost() - confirmation_time(fewest_pairs);
    if (spare < Seconds(0)) return;
    if (is_among(next, built) || roster_.rebuild(next, spare)) return leaders_.push_back(next);
  }
}

Verdict Contest::confirm_finalist() {
  if (is_challenged() && !leader_beats_holder()) {
    std::erase(leaders_, *holder_);
    leaders_.insert(leaders_.begin(), *holder_);
    if (shrunk_ != holder_) worths_.clear();
  }
  // The lock's configuration is timed even if it seems to gain nothing, since only a measurement can remove
  // it from the lock.
  const auto deserves_confirming = [&] {
    return leader() != baseline_entrant && roster_.is_running(leader()) &&
           (leader() == holder_ || roster_.gain(leader()) > std::log(smallest_gain));
  };
  for (; !leaders_.empty() && deserves_confirming(); leaders_.erase(leaders_.begin()), worths_.clear()) {
    const Entrant finalist = leader();
    observer_.activity(fmt::format("testing trial {}", finalist));
    if (!roster_.passes_tests(finalist)) {
      add_runner_up();
      continue;
    }
    // Time that the search left over is spent on more pairs, which narrow the interval.
    const int spare = static_cast<int>(std::min(roster_.time_left() / confirmation_time(2), 30.0));
    const int pairs = std::max(pairs_to_confirm(roster_.gain(finalist), roster_.wild_noise()), spare);
    observer_.step("confirm", fmt::format("trial {} against the baseline, on up to {} pairs of fresh runs",
                                          finalist, pairs));
    int done = 0;
    std::map<size_t, std::map<Entrant, Sample>> workloads;
    const auto measure = [&](Entrant entrant) -> std::optional<double> {
      observer_.activity(fmt::format("confirming trial {}, pair {}", finalist, done++ / 2 + 1));
      const std::optional<Outcome> outcome = roster_.run(entrant);
      if (!outcome) return std::nullopt;
      for (size_t index = 0; index < outcome->parts.size(); ++index)
        workloads[index][entrant].push_back(outcome->parts[index]);
      return outcome->cost;
    };
    const bool diagnoses = std::ranges::any_of(roster_.trials(), &Trial::misbehaved);
    const auto confirmation = confirm(measure, finalist, pairs, rules_.seed + finalist, [&] {
      // The confirmation may take a little of the time that was kept for a diagnosis.
      return roster_.time_left() > confirmation_time(1) + share(Share::diagnosis) / (diagnoses ? 1.2 : 10);
    });
    roster_.publish({});
    Verdict verdict{finalist, confirmation.value_or(Confirmation()), worths_, {}};
    if (!confirmation && roster_.time_left() < confirmation_time(fewest_pairs)) break;
    if (!confirmation) continue;
    for (auto& [index, costs] : workloads) {
      Sample gains;
      std::ranges::transform(costs[baseline_entrant], costs[finalist], std::back_inserter(gains),
                             [](double before, double after) { return std::log(before / after); });
      verdict.workload_speedups.push_back(std::exp(hodges_lehmann(gains)));
    }
    return verdict;
  }
  return {};
}

}  // namespace autobuild
