#include "tuner/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace autobuild {
namespace {

constexpr size_t batch_size = 6;
constexpr size_t most_leaders = 3;
// After this many trials without progress, nothing is left to gain.
constexpr size_t patience = 18;

}  // namespace

Contest::Contest(Arena& arena, Search search, ContestRules rules, Observer& observer,
                 std::function<void(const std::vector<Trial>&)> save)
    : arena_(arena),
      search_(std::move(search)),
      rules_(std::move(rules)),
      observer_(observer),
      save_(std::move(save)),
      race_([this](Entrant entrant) { return measure(entrant); }, rules_.seed) {
  histories_[baseline_entrant] = {rules_.baseline_costs, {rules_.run_cost.count()}};
}

double Contest::gain_of(Entrant entrant) const {
  return entrant == baseline_entrant ? 0 : std::log(trials_.at(entrant - 1).speedup.value_or(1));
}

double Contest::noise() const { return race_.noise().value_or(0.06); }

Seconds Contest::run_cost(const Field& field) const {
  double total = 0;
  for (const Entrant entrant : field) total += median(histories_.at(entrant).elapsed);
  return Seconds(1.05 * total);
}

Seconds Contest::confirmation_time(int pairs) const {
  return pairs * run_cost({baseline_entrant, leaders_.empty() ? baseline_entrant : leaders_.front()});
}

// As many as the leader's gain calls for, within a third of the budget.
int Contest::pairs_wanted() const {
  const int affordable = static_cast<int>(std::min(rules_.budget / 3 / confirmation_time(1), 1e6));
  return std::max(
      fewest_pairs + 2,
      std::min(affordable, pairs_to_confirm(leaders_.empty() ? 0 : gain_of(leaders_.front()), noise())));
}

// What another trial must leave. The first batch may squeeze the race and the confirmation to their least.
Seconds Contest::time_to_keep(size_t newcomers) const {
  if (trials_.empty()) return confirmation_time(fewest_pairs);
  if (trials_.size() < batch_size) return confirmation_time(fewest_pairs + 2);
  // The batch's race, and the last one. Runs there are about as long as the leader's.
  const Seconds pair = confirmation_time(1);
  const auto field = static_cast<double>(newcomers + leaders_.size() + 2);
  return confirmation_time(pairs_wanted()) + 1.5 * field * pair + std::min(rules_.budget / 15, 45 * pair);
}

std::vector<Observation> Contest::observations() const {
  std::vector<Observation> observations;
  for (const Trial& each : trials_) {
    // A failure says little of speed, but its neighbours are likely to fail too.
    const double error = each.speedup ? 0.015 + noise() / std::sqrt(each.runs + 1.0) : 0.1;
    // A collapse would make its neighbours' opposites look wonderful.
    observations.push_back(
        {each.configuration, std::max(each.speedup ? std::log(*each.speedup) : -0.2, -0.3), error});
  }
  return observations;
}

std::optional<Pick> Contest::next_pick(size_t newcomers) {
  if (std::cmp_greater_equal(trials_.size(), rules_.most_trials.value_or(1000)) ||
      trials_.size() >= last_progress_ + patience)
    return std::nullopt;
  const Seconds spare = arena_.time_left() - time_to_keep(newcomers) - run_cost({baseline_entrant});
  auto choice = search_.next(observations(),
                             [&](const Configuration& each) { return arena_.build_estimate(each) <= spare; });
  if (!choice || (choice->hope < best_gain_ + std::log(smallest_gain) && trials_.size() >= batch_size))
    return std::nullopt;
  Configuration& configuration = choice->pick.configuration;
  if (needs_repair_) configuration = arena_.repair(configuration).value_or(configuration);
  return choice->pick;
}

std::optional<double> Contest::measure(Entrant entrant) {
  const Seconds before = arena_.time_left();
  const Outcome outcome = arena_.run(entrant);
  if (outcome.status == TrialStatus::ok) {
    histories_[entrant].costs.push_back(outcome.cost);
    histories_[entrant].elapsed.push_back(std::max((before - arena_.time_left()).count(), 1e-4));
    if (entrant != baseline_entrant) trial(entrant).seconds.push_back(outcome.time.count());
    return outcome.cost;
  }
  Trial& failed = trial(entrant);
  failed.status = outcome.status;
  failed.reason = outcome.reason;
  failed.tolerance_needed = outcome.tolerance_needed;
  if (std::exchange(failed.speedup, std::nullopt)) observer_.trial(failed);
  return std::nullopt;
}

// Builds it and runs it once. False if the budget ran out first.
bool Contest::build(Trial& trial) {
  const BuildOutcome built =
      arena_.build(trial.number, trial.configuration, arena_.time_left() - confirmation_time(fewest_pairs));
  if (built.out_of_time) return false;
  trial.build_seconds = built.elapsed.count();
  trial.identity = built.identity;
  trial.status = built.failure.empty() ? TrialStatus::ok : TrialStatus::build_failed;
  trial.reason = built.failure;
  trial.tolerance_needed.reset();
  if (!built.failure.empty()) {
    if (built.dooms) search_.close(built.dooms);
    return true;
  }
  const auto twin = std::ranges::find_if(trials_, [&](const Trial& other) {
    return other.number != trial.number && other.status == TrialStatus::ok &&
           other.identity == trial.identity;
  });
  if (const bool is_baseline = trial.identity == rules_.baseline_identity;
      is_baseline || twin != trials_.end()) {
    trial.status = TrialStatus::duplicate;
    trial.reason = is_baseline ? "the same binaries as the baseline"
                               : fmt::format("the same binaries as trial {}", twin->number);
    trial.speedup = is_baseline ? 1 : twin->speedup;
  } else if (const std::optional<double> cost = measure(trial.number); cost && !trial.speedup) {
    trial.speedup = median(histories_.at(baseline_entrant).costs) / *cost;
  }
  return true;
}

bool Contest::attempt(const Pick& pick) {
  Trial& fresh = trials_.emplace_back();
  fresh.configuration = pick.configuration;
  fresh.number = static_cast<int>(trials_.size());
  fresh.predicted = std::exp(pick.predicted);
  if (!build(fresh)) {
    arena_.release(fresh.number);
    trials_.pop_back();
    return false;
  }
  if (const auto repaired = arena_.repair(fresh.configuration);
      repaired && fresh.status == TrialStatus::wrong_output) {
    const Trial unrepaired = fresh;
    fresh.configuration = *repaired;
    if (!build(fresh)) fresh = unrepaired;
    if (fresh.speedup && !std::exchange(needs_repair_, true)) {
      observer_.note("fused multiply-add changes the output, so contraction stays off" +
                     (unrepaired.tolerance_needed ? std::string("; --tolerance would allow it") : ""));
    }
  }
  fresh.at_seconds = (rules_.budget - arena_.time_left()).count();
  observer_.trial(fresh);
  save_(trials_);
  return true;
}

bool Contest::is_hopeless(Entrant entrant, const Field& rivals) {
  const auto cost = [&](Entrant each) { return median(histories_.at(each).costs); };
  Entrant best = baseline_entrant;
  for (const Field& field : {rivals, leaders_}) {
    for (const Entrant rival : field) {
      if (trial(rival).status == TrialStatus::ok && cost(rival) < cost(best)) best = rival;
    }
  }
  const double margin = 0.1 + 2 * noise();
  const double behind = std::log(cost(entrant) / cost(best));
  if (behind < margin) return false;
  // The machine may have slowed down since the rival ran, for a minute on end. Only a pair can tell.
  Field pair{entrant, best};
  if (run_cost(pair) > rules_.budget / 50) return behind > 3 * margin;
  race_.round(pair);
  if (pair.size() < 2) return !is_among(entrant, pair);
  const double gain = race_.gains(entrant, best).front();
  trial(entrant).speedup = std::exp(gain_of(best) + gain);
  return -gain > margin;
}

// Gains over the baseline go by way of the best entrant, which has run in every round.
void Contest::update_estimates(Entrant anchor, const Field& field) {
  Sample own = race_.gains(anchor, baseline_entrant);
  // A beaten baseline leaves after two rounds, and either may have been far off. Its other runs steady that.
  if (anchor != baseline_entrant && !own.empty() && own.size() < 6) {
    own = {median(own),
           std::log(median(histories_.at(baseline_entrant).costs) / median(histories_.at(anchor).costs))};
  }
  for (const Entrant entrant : field) {
    const Sample gains = race_.gains(entrant, anchor);
    if (entrant == baseline_entrant || own.empty() || gains.empty() ||
        trial(entrant).status != TrialStatus::ok)
      continue;
    trial(entrant).speedup = std::exp(hodges_lehmann(own) + hodges_lehmann(gains));
    trial(entrant).runs = static_cast<int>(gains.size());
  }
  for (Trial& each : trials_) {
    for (const Trial& twin : trials_) {
      if (each.status == TrialStatus::duplicate && twin.status == TrialStatus::ok &&
          twin.identity == each.identity)
        each.speedup = twin.speedup;
    }
  }
}

void Contest::race(const Field& newcomers, int most_rounds) {
  Field entered = leaders_;
  entered.insert(entered.end(), newcomers.begin(), newcomers.end());
  std::erase_if(entered, [&](Entrant entrant) { return trial(entrant).status != TrialStatus::ok; });
  std::ranges::stable_sort(entered, std::greater(), [&](Entrant entrant) { return gain_of(entrant); });
  Field field = entered;
  field.push_back(baseline_entrant);
  const auto fits = [&](const Field& runners, int rounds, int pairs) {
    return rounds * run_cost(runners) + confirmation_time(pairs) <= arena_.time_left();
  };
  while (field.size() > 3 && !fits(field, 2, fewest_pairs + 2)) field.erase(field.end() - 2);
  // Against the baseline alone, more rounds would only be a confirmation that cannot count.
  field = race_.heat(field, [&](const Field& runners, int rounds) {
    observer_.activity(fmt::format("racing {}, round {}", counted(runners.size(), "build"), rounds + 1));
    const bool contested = runners.size() > 2 || !is_among(baseline_entrant, runners);
    return rounds < (contested ? most_rounds : 4) &&
           fits(runners, 1, rounds < 2 ? fewest_pairs + 1 : pairs_wanted());
  });
  if (!field.empty()) update_estimates(field.front(), entered);

  std::erase(field, baseline_entrant);
  field.resize(std::min(field.size(), most_leaders));
  leaders_ = field;
  for (const Entrant entrant : entered) {
    if (!is_among(entrant, leaders_)) arena_.release(entrant);
  }
  const double gain = leaders_.empty() ? 0 : gain_of(leaders_.front());
  if (gain > best_gain_ + 0.02 && is_among(leaders_.front(), newcomers)) last_progress_ = trials_.size();
  best_gain_ = std::max(gain, 0.0);
  observer_.leader(gain > 0 ? &trial(leaders_.front()) : nullptr);
  save_(trials_);
}

void Contest::resume(const std::vector<Trial>& earlier) {
  trials_ = earlier;
  last_progress_ = trials_.size();
  Field best;
  for (const Trial& each : trials_) {
    if (each.status == TrialStatus::ok) best.push_back(each.number);
    if (each.speedup && !arena_.repair(each.configuration) && each.configuration.has("contract"))
      needs_repair_ = true;
  }
  std::ranges::stable_sort(best, std::greater(), [&](Entrant entrant) { return gain_of(entrant); });
  for (const Entrant entrant : best) {
    if (leaders_.size() == most_leaders || !build(trial(entrant))) break;
    if (trial(entrant).status == TrialStatus::ok) leaders_.push_back(entrant);
  }
}

Field Contest::try_batch() {
  Field newcomers;
  while (newcomers.size() < batch_size) {
    const std::optional<Pick> pick = next_pick(newcomers.size());
    if (!pick || !attempt(*pick)) break;
    const Entrant entrant = trials_.back().number;
    if (trials_.back().status == TrialStatus::ok && !is_hopeless(entrant, newcomers)) {
      newcomers.push_back(entrant);
    } else {
      arena_.release(entrant);
    }
  }
  return newcomers;
}

void Contest::run_trials() {
  for (Field newcomers = try_batch(); !newcomers.empty(); newcomers = try_batch()) race(newcomers, 6);
  if (leaders_.size() > 1) race({}, 40);
}

Verdict Contest::confirm_finalist() {
  for (; !leaders_.empty(); leaders_.erase(leaders_.begin())) {
    const Entrant finalist = leaders_.front();
    if (trial(finalist).status != TrialStatus::ok) continue;
    if (gain_of(finalist) <= 0) break;
    const int pairs = pairs_to_confirm(gain_of(finalist), noise());
    observer_.step("confirm", fmt::format("trial {} against the baseline, on up to {} pairs of fresh runs",
                                          finalist, pairs));
    int done = 0;
    const auto measure_and_tell = [&](Entrant entrant) {
      observer_.activity(fmt::format("confirming trial {}, pair {}", finalist, done++ / 2 + 1));
      return measure(entrant);
    };
    const auto confirmation = confirm(measure_and_tell, finalist, pairs, rules_.seed + finalist, [&] {
      return arena_.time_left() > confirmation_time(1) + rules_.budget / 100;
    });
    save_(trials_);
    if (confirmation) return {finalist, *confirmation};
    if (arena_.time_left() < confirmation_time(fewest_pairs)) break;
  }
  return {};
}

}  // namespace autobuild
