#include "tuner/trials/trial_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace autobuild {
namespace {

constexpr double usual_noise = 0.06;
constexpr double least_noise = 0.004;
// Two builds of nearly the same code differ in speed by about this much, because of where the code lies in
// memory.
constexpr double layout_error = 0.01;

Configuration as_proposed(const Configuration& configuration) {
  return configuration.has("contract", "off") ? configuration.without({"contract", "", ""}) : configuration;
}

}  // namespace

Roster::Roster(Arena& arena, const Spaces& spaces, const Incumbent& baseline, uint64_t seed,
               TrialObserver& observer, Save save)
    : arena_(arena),
      spaces_(spaces),
      baseline_identity_(baseline.identity),
      observer_(observer),
      save_(std::move(save)),
      race_(
          [this](Entrant entrant) {
            const auto outcome =
                run(entrant, lost_at_.contains(entrant) ? std::optional(lost_at_.at(entrant)) : std::nullopt);
            return outcome ? std::optional(outcome->cost) : std::nullopt;
          },
          seed),
      noise_(usual_noise) {
  histories_[baseline_entrant] = {baseline.costs, {baseline.run_cost.count()}};
  for (const double cost : baseline.costs) race_.remember(baseline_entrant, cost);
}

double Roster::gain(Entrant entrant) const {
  return entrant == baseline_entrant ? 0 : std::log(trial(entrant).speedup.value_or(1));
}

double Roster::error(Entrant entrant) const {
  return noise_ /
         std::sqrt(1.4 *
                   std::max(entrant == baseline_entrant ? standings_.runs(entrant) : trial(entrant).runs, 1));
}

double Roster::wild_noise() const { return std::max(race_.wild_noise().value_or(2 * noise_), noise_); }

Seconds Roster::run_cost(const Field& field) const {
  double total = 0;
  for (const Entrant entrant : field) {
    const Sample& elapsed = histories_.at(entrant).elapsed;
    total += median(elapsed.empty() ? histories_.at(baseline_entrant).elapsed : elapsed);
  }
  return Seconds(1.05 * total);
}

std::optional<Seconds> Roster::build_cost(const Configuration& configuration) const {
  if (std::ranges::any_of(doomed_, [&](const Filter& dooms) { return dooms(configuration); }))
    return std::nullopt;
  const auto repaired =
      needs_repair_ ? space_of(configuration).without_contraction(configuration) : std::nullopt;
  return arena_.build_estimate(repaired.value_or(configuration));
}

std::vector<Observation> Roster::observations(Entrant leader) const {
  std::vector<Observation> all;
  for (const Trial& each : trials_) {
    Observation& seen = all.emplace_back(as_proposed(each.configuration));
    const std::optional<Entrant> twin = histories_.at(each.number).twin;
    if (twin && twin != baseline_entrant) seen.twin = as_proposed(trial(*twin).configuration);
    const std::optional<double> bound =
        twin && twin != baseline_entrant ? trial(*twin).slower_than : each.slower_than;
    if (each.speedup || bound) seen.gain = each.speedup ? gain(each.number) : std::log(*bound);
    seen.leads = each.number == leader;
    seen.error = std::hypot(error(twin.value_or(each.number)), layout_error);
  }
  return all;
}

std::optional<Outcome> Roster::run(Entrant entrant, std::optional<double> lost_at) {
  const Seconds before = arena_.time_left();
  Outcome outcome = arena_.run(entrant, lost_at);
  if (outcome.status == TrialStatus::ok) {
    histories_[entrant].costs.push_back(outcome.cost);
    histories_[entrant].elapsed.push_back(std::max((before - arena_.time_left()).count(), 1e-4));
    if (entrant != baseline_entrant) edit(entrant).seconds.push_back(outcome.time.count());
    return outcome;
  }
  Trial& failed = edit(entrant);
  failed.status = outcome.status;
  failed.reason = outcome.reason;
  failed.tolerance_needed = outcome.tolerance_needed;
  if (outcome.lost) failed.slower_than = median(histories_.at(baseline_entrant).costs) / *lost_at;
  if (std::exchange(failed.speedup, std::nullopt)) observer_.trial(failed);
  return std::nullopt;
}

void Roster::update_estimates() {
  noise_ = std::max(race_.noise().value_or(usual_noise), least_noise);
  standings_.update(race_.rounds(), noise_);
  for (Trial& each : trials_) {
    if (each.status == TrialStatus::ok && standings_.runs(each.number) > 0) {
      each.speedup = std::round(1e6 * std::exp(standings_.gain(each.number))) / 1e6;
      each.runs = standings_.runs(each.number);
    }
    if (const std::optional<Entrant> twin = histories_.at(each.number).twin)
      each.speedup = twin == baseline_entrant ? 1 : trial(*twin).speedup;
  }
}

void Roster::round(Field& field) {
  // The baseline joins a round now and then, so that the speed estimates stay relative to it.
  const bool ties =
      tied_with_ - time_left() > 20 * run_cost({baseline_entrant}) && !is_among(baseline_entrant, field);
  if (ties || is_among(baseline_entrant, field)) tied_with_ = time_left();
  if (ties) field.push_back(baseline_entrant);
  race_.round(field);
  if (ties) field.pop_back();
  update_estimates();
}

Field Roster::heat(const Field& field, const std::function<bool(const Field&, int)>& go_on) {
  Field left = race_.heat(field, go_on);
  update_estimates();
  save();
  return left;
}

void Roster::look_for_twin(Trial& fresh, std::optional<Entrant> only_twin) {
  History& history = histories_.at(fresh.number);
  history.twin.reset();
  if (fresh.identity == baseline_identity_) {
    history.twin = baseline_entrant;
    fresh.reason = "the same binaries as the baseline";
  }
  for (const Trial& other : trials_) {
    if (history.twin || other.number >= fresh.number) break;
    if ((other.status != TrialStatus::ok && !other.slower_than) ||
        only_twin.value_or(other.number) != other.number)
      continue;
    const bool whole = other.identity == fresh.identity;
    if (!whole &&
        (history.hot_identity.empty() || history.hot_identity != histories_.at(other.number).hot_identity))
      continue;
    history.twin = other.number;
    fresh.reason = fmt::format("the same {} as trial {}", whole ? "binaries" : "hot code", other.number);
  }
  if (!history.twin) return;
  fresh.status = TrialStatus::duplicate;
  fresh.speedup = history.twin == baseline_entrant ? 1 : trial(*history.twin).speedup;
}

// Builds the trials, and returns those for which there was enough time.
Field Roster::build(const Field& field, Seconds limit, std::optional<Entrant> only_twin) {
  Arena::Entries entries;
  for (const Entrant entrant : field) entries[entrant] = trial(entrant).configuration;
  Field done;
  for (const auto& [entrant, built] : arena_.build(entries, limit)) {
    if (built.out_of_time) continue;
    done.push_back(entrant);
    Trial& fresh = edit(entrant);
    fresh.build_seconds = built.elapsed.count();
    fresh.identity = built.identity;
    fresh.status = built.failure.empty() ? TrialStatus::ok : TrialStatus::build_failed;
    fresh.reason = built.failure;
    fresh.tolerance_needed.reset();
    histories_.at(entrant).hot_identity = built.hot_identity;
    if (built.dooms) doomed_.push_back(built.dooms);
    if (built.failure.empty()) look_for_twin(fresh, only_twin);
  }
  return done;
}

Field Roster::enter(const std::vector<Pick>& picks, Seconds limit, std::optional<Entrant> only_twin) {
  Field field;
  for (const Pick& pick : picks) {
    Trial& fresh = trials_.emplace_back();
    const auto repaired =
        needs_repair_ ? space_of(pick.configuration).without_contraction(pick.configuration) : std::nullopt;
    fresh.configuration = repaired.value_or(pick.configuration);
    fresh.number = field.emplace_back(static_cast<int>(trials_.size()));
    fresh.predicted = std::exp(pick.predicted);
    fresh.status = TrialStatus::build_failed;
    fresh.reason = "the budget ran out during its build";
    histories_[fresh.number] = {};
  }
  const Field done = build(field, limit, only_twin);
  // Running out of time says nothing about a configuration, so such a trial is kept out of the dataset.
  for (const Entrant entrant : field) edit(entrant).stored = !is_among(entrant, done);
  while (!field.empty() && !is_among(field.back(), done)) {
    release(field.back());
    field.pop_back();
    trials_.pop_back();
  }
  return field;
}

// Fused multiply-add may be what changed a trial's output. So each trial with wrong output, and each
// duplicate of one, is built again with floating-point contraction off.
Field Roster::repair(const Field& field, Seconds limit) {
  std::map<Entrant, Trial> unrepaired;
  Field again;
  for (const Entrant entrant : field) {
    Trial& each = edit(entrant);
    const Entrant judged = twin_of(entrant);
    const auto repaired = space_of(each.configuration).without_contraction(each.configuration);
    if (!repaired || judged == baseline_entrant || trial(judged).status != TrialStatus::wrong_output)
      continue;
    unrepaired[again.emplace_back(entrant)] = each;
    each.configuration = *repaired;
  }
  const Field done = again.empty() ? again : build(again, limit, std::nullopt);
  for (const auto& [entrant, before] : unrepaired) {
    if (!is_among(entrant, done)) edit(entrant) = before;
  }
  return done;
}

void Roster::first_round(const Field& newcomers, Entrant leader) {
  const Sample& costs = histories_.at(leader).costs;
  // If the leader's own run was slow, the machine was busy, and the trials that were stopped get a second
  // run.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const double usual = median({costs.end() - std::min<ptrdiff_t>(std::ssize(costs), 3), costs.end()});
    Field field;
    for (const Entrant entrant : newcomers) {
      if (std::exchange(edit(entrant).slower_than, std::nullopt)) edit(entrant).status = TrialStatus::ok;
      if (!is_running(entrant)) continue;
      edit(entrant).reason.clear();
      lost_at_[field.emplace_back(entrant)] =
          (attempt == 0 ? usual : costs.back()) * std::max(1.6, std::exp(7 * noise_));
    }
    if (field.empty()) return;
    field.push_back(leader);
    round(field);
    lost_at_.clear();
    if (!is_running(leader) || std::log(costs.back() / usual) < std::max(0.2, 3 * noise_)) return;
  }
}

Field Roster::screen(const Field& newcomers, Entrant leader, Seconds limit) {
  return run_and_repair(newcomers, limit, [&](const Field& field) {
    first_round(field, is_running(leader) ? leader : baseline_entrant);
  });
}

Field Roster::verify(const Field& newcomers, Seconds limit) {
  return run_and_repair(newcomers, limit, [&](const Field& field) {
    for (const Entrant entrant : field) {
      if (is_running(entrant)) run(entrant);
    }
  });
}

Field Roster::run_and_repair(const Field& newcomers, Seconds limit, const std::function<void(const Field&)>& run_once) {
  const Seconds left = arena_.time_left();
  run_once(newcomers);
  const Field repaired = repair(newcomers, limit - (left - arena_.time_left()));
  run_once(repaired);
  if (std::ranges::any_of(repaired, [&](Entrant each) { return is_running(each); }) &&
      !std::exchange(needs_repair_, true))
    observer_.note(
        "fused multiply-add changes the output by more than the tolerance, so contraction stays off");
  publish(newcomers);
  Field running;
  for (const Entrant entrant : newcomers) {
    if (is_running(entrant)) running.push_back(entrant);
    if (!is_running(entrant)) release(entrant);
  }
  return running;
}

bool Roster::passes_tests(Entrant entrant) {
  const std::string failure = arena_.test(entrant);
  if (!failure.empty()) reject(entrant, TrialStatus::wrong_output, failure);
  return failure.empty();
}

void Roster::reject(Entrant entrant, TrialStatus status, const std::string& reason) {
  Trial& failed = edit(entrant);
  failed.status = status;
  failed.reason = reason;
  failed.speedup.reset();
  publish({entrant});
}

std::vector<Trial> Roster::take_unstored() {
  std::vector<Trial> unstored;
  for (Trial& each : trials_) {
    if (!std::exchange(each.stored, true)) unstored.push_back(each);
  }
  return unstored;
}

void Roster::save() {
  published_ = trials_.size();
  save_(trials_);
}

bool Roster::rebuild(Entrant entrant, Seconds limit) {
  return !build({entrant}, limit, baseline_entrant).empty() && is_running(entrant);
}

void Roster::revive(Entrant entrant) {
  if (!std::exchange(histories_.at(entrant).twin, std::nullopt)) return;
  edit(entrant).status = TrialStatus::ok;
  edit(entrant).reason.clear();
}

void Roster::release(Entrant entrant) {
  if (entrant != baseline_entrant) arena_.release(entrant);
}

void Roster::publish(const Field& field) {
  for (const Entrant entrant : field) {
    edit(entrant).at_seconds = arena_.time_spent().count();
    observer_.trial(trial(entrant));
  }
  save();
}

Field Roster::resume(const std::vector<Trial>& earlier, size_t count, Seconds limit) {
  trials_ = earlier;
  published_ = trials_.size();
  Field best;
  for (const Trial& each : trials_) {
    histories_[each.number] = {};
    if (each.status == TrialStatus::ok && each.speedup) best.push_back(each.number);
    needs_repair_ = needs_repair_ || (each.speedup && each.configuration.has("contract", "off"));
  }
  std::ranges::stable_sort(best, std::greater(),
                           [&](Entrant entrant) { return gain(entrant) - error(entrant); });
  best.resize(std::min(best.size(), count));
  best = build(best, limit, baseline_entrant);
  std::erase_if(best, [&](Entrant entrant) { return !is_running(entrant); });
  if (!best.empty()) round(best);
  return best;
}

}  // namespace autobuild
