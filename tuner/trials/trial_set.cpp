#include "tuner/trials/trial_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace autobuild {
namespace {

constexpr double usual_noise = 0.06;
constexpr double usual_interleaved_noise = 0.02;
constexpr double least_noise = 0.004;
// Two builds of nearly the same code differ in speed by about this much, because of where the code lies in
// memory.
constexpr double layout_error = 0.01;

Configuration as_proposed(const Configuration& configuration) {
  return configuration.has("contract", "off") ? configuration.without({"contract", "", ""}) : configuration;
}

}  // namespace

TrialSet::TrialSet(TrialExecutor& executor, const ToolchainSpaces& spaces, const BaselineRuns& baseline,
                   uint64_t seed, TrialObserver& observer, Save save)
    : executor_(executor),
      spaces_(spaces),
      baseline_identity_(baseline.identity),
      observer_(observer),
      save_(std::move(save)),
      race_(measure(RunKind::estimate), seed),
      noise_(executor.interleaves() ? usual_interleaved_noise : usual_noise) {
  histories_[baseline_id] = {baseline.costs, {baseline.run_cost.count()}};
  for (const double cost : baseline.costs) race_.remember(baseline_id, cost);
}

double TrialSet::gain(TrialId id) const {
  return id == baseline_id ? 0 : std::log(trial(id).speedup.value_or(1));
}

double TrialSet::error(TrialId id) const {
  return noise_ / std::sqrt(1.4 * std::max(id == baseline_id ? estimates_.runs(id) : trial(id).runs, 1));
}

double TrialSet::tail_noise() const { return std::max(race_.tail_noise().value_or(2 * noise_), noise_); }

Seconds TrialSet::run_cost(const TrialIds& ids) const {
  double total = 0;
  for (const TrialId id : ids) {
    const Vector& elapsed = histories_.at(id).elapsed;
    total += median(elapsed.empty() ? histories_.at(baseline_id).elapsed : elapsed);
  }
  return Seconds(1.05 * total);
}

std::optional<Seconds> TrialSet::build_cost(const Configuration& configuration) const {
  if (std::ranges::any_of(ruled_out_, [&](const Filter& rules_out) { return rules_out(configuration); }))
    return std::nullopt;
  const auto repaired =
      needs_repair_ ? space_of(configuration).without_contraction(configuration) : std::nullopt;
  return executor_.build_estimate(repaired.value_or(configuration));
}

std::vector<Observation> TrialSet::observations(TrialId leader) const {
  std::vector<Observation> all;
  for (const Trial& each : trials_) {
    Observation& seen = all.emplace_back(as_proposed(each.configuration));
    const std::optional<TrialId> twin = histories_.at(each.number).twin;
    if (twin && twin != baseline_id) seen.twin = as_proposed(trial(*twin).configuration);
    const std::optional<double> bound =
        twin && twin != baseline_id ? trial(*twin).slower_than : each.slower_than;
    if (each.speedup || bound) seen.gain = each.speedup ? gain(each.number) : std::log(*bound);
    seen.leads = each.number == leader;
    seen.error = std::hypot(error(twin.value_or(each.number)), layout_error);
    if (each.speedup && !twin) seen.files = file_gains(each.number);
  }
  return all;
}

// With LTO, code moves between the files.
std::map<std::string, FileGain> TrialSet::file_gains(TrialId id) const {
  std::map<std::string, FileGain> gains;
  if (trial(id).configuration.has("lto")) return gains;
  const auto [total, by_file] = executor_.file_samples(id);
  for (const auto& [file, samples] : by_file) {
    const double share = samples / total;
    gains[file] = {gain(id) - std::log(share),
                   std::hypot(error(id), std::sqrt((1 - share) / samples), layout_error), share};
  }
  return gains;
}

void TrialSet::update_estimates() {
  noise_ = std::max(race_.noise().value_or(executor_.interleaves() ? usual_interleaved_noise : usual_noise),
                    least_noise);
  estimates_.update(race_.rounds(), noise_, race_.is_interleaved());
  for (Trial& each : trials_) {
    if (each.status == TrialStatus::ok && estimates_.runs(each.number) > 0) {
      each.speedup = std::round(1e6 * std::exp(estimates_.gain(each.number))) / 1e6;
      each.runs = estimates_.runs(each.number);
    }
    if (const std::optional<TrialId> twin = histories_.at(each.number).twin)
      each.speedup = twin == baseline_id ? 1 : trial(*twin).speedup;
  }
}

void TrialSet::look_for_twin(Trial& fresh, std::optional<TrialId> only_twin) {
  History& history = histories_.at(fresh.number);
  history.twin.reset();
  if (fresh.identity == baseline_identity_) {
    history.twin = baseline_id;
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
  fresh.speedup = history.twin == baseline_id ? 1 : trial(*history.twin).speedup;
}

// Builds the trials, and returns those for which there was enough time.
TrialIds TrialSet::build(const TrialIds& ids, Seconds limit, std::optional<TrialId> only_twin) {
  TrialExecutor::Entries entries;
  for (const TrialId id : ids) entries[id] = trial(id).configuration;
  TrialIds done;
  for (const auto& [id, built] : executor_.build(entries, limit)) {
    if (built.out_of_time) continue;
    done.push_back(id);
    Trial& fresh = edit(id);
    fresh.build_seconds = built.elapsed.count();
    fresh.identity = built.identity;
    fresh.status = built.failure.empty() ? TrialStatus::ok : TrialStatus::build_failed;
    fresh.reason = built.failure;
    fresh.tolerance_needed.reset();
    histories_.at(id).hot_identity = built.hot_identity;
    if (built.rules_out) ruled_out_.push_back(built.rules_out);
    if (built.failure.empty()) look_for_twin(fresh, only_twin);
  }
  return done;
}

TrialIds TrialSet::enter(const std::vector<Pick>& picks, Seconds limit, std::optional<TrialId> only_twin) {
  TrialIds ids;
  for (const Pick& pick : picks) {
    Trial& fresh = trials_.emplace_back();
    const auto repaired =
        needs_repair_ ? space_of(pick.configuration).without_contraction(pick.configuration) : std::nullopt;
    fresh.configuration = repaired.value_or(pick.configuration);
    fresh.number = ids.emplace_back(static_cast<int>(trials_.size()));
    fresh.predicted = std::exp(pick.predicted);
    fresh.status = TrialStatus::build_failed;
    fresh.reason = "the budget ran out during its build";
    histories_[fresh.number] = {};
  }
  const TrialIds done = build(ids, limit, only_twin);
  // Running out of time says nothing about a configuration, so such a trial is kept out of the dataset.
  for (const TrialId id : ids) edit(id).stored = !is_among(id, done);
  while (!ids.empty() && !is_among(ids.back(), done)) {
    release(ids.back());
    ids.pop_back();
    trials_.pop_back();
  }
  return ids;
}

// Fused multiply-add may be what changed a trial's output. So each trial with wrong output, and each
// duplicate of one, is built again with floating-point contraction off.
TrialIds TrialSet::repair(const TrialIds& ids, Seconds limit) {
  std::map<TrialId, Trial> unrepaired;
  TrialIds again;
  for (const TrialId id : ids) {
    Trial& each = edit(id);
    const TrialId judged = twin_of(id);
    const auto repaired = space_of(each.configuration).without_contraction(each.configuration);
    if (!repaired || judged == baseline_id || trial(judged).status != TrialStatus::wrong_output) continue;
    unrepaired[again.emplace_back(id)] = each;
    each.configuration = *repaired;
  }
  const TrialIds done = again.empty() ? again : build(again, limit, std::nullopt);
  for (const auto& [id, before] : unrepaired) {
    if (!is_among(id, done)) edit(id) = before;
  }
  return done;
}

bool TrialSet::repair(TrialId id, Seconds limit) {
  const bool can_run = !repair(TrialIds{id}, limit).empty() && is_running(id);
  update_estimates();
  return can_run;
}

bool TrialSet::passes_tests(TrialId id) {
  const std::string failure = executor_.test(id);
  if (!failure.empty()) reject(id, TrialStatus::wrong_output, failure);
  return failure.empty();
}

void TrialSet::reject(TrialId id, TrialStatus status, const std::string& reason) {
  Trial& failed = edit(id);
  failed.status = status;
  failed.reason = reason;
  failed.speedup.reset();
  publish({id});
}

std::vector<Trial> TrialSet::take_unstored() {
  std::vector<Trial> unstored;
  for (Trial& each : trials_) {
    if (!std::exchange(each.stored, true)) unstored.push_back(each);
  }
  return unstored;
}

void TrialSet::save() {
  published_ = trials_.size();
  save_(trials_);
}

TrialIds TrialSet::rebuild(const TrialIds& ids, Seconds limit) {
  TrialIds built = build(ids, limit, baseline_id);
  std::erase_if(built, [&](TrialId id) { return !is_running(id); });
  return built;
}

bool TrialSet::build_whole(TrialId id, Seconds limit) {
  executor_.require_whole_build(id);
  return executor_.is_whole(id) || rebuild(id, limit);
}

void TrialSet::revive(TrialId id) {
  if (!std::exchange(histories_.at(id).twin, std::nullopt)) return;
  edit(id).status = TrialStatus::ok;
  edit(id).reason.clear();
}

void TrialSet::release(TrialId id) {
  if (id != baseline_id) executor_.release(id);
}

void TrialSet::publish(const TrialIds& ids) {
  for (const TrialId id : ids) {
    edit(id).at_seconds = executor_.time_spent().count();
    observer_.trial(trial(id));
  }
  save();
}

TrialId TrialSet::adopt(const Trial& trial) {
  Trial& adopted = trials_.emplace_back(trial);
  adopted.number = static_cast<int>(trials_.size());
  histories_[adopted.number] = {};
  needs_repair_ = needs_repair_ || (trial.speedup && trial.configuration.has("contract", "off"));
  return adopted.number;
}

TrialIds TrialSet::resume(const std::vector<Trial>& earlier, size_t count, Seconds limit) {
  TrialIds best;
  for (const Trial& each : earlier) {
    const TrialId id = adopt(each);
    if (each.status == TrialStatus::ok && each.speedup) best.push_back(id);
  }
  published_ = trials_.size();
  std::ranges::stable_sort(best, std::greater(), [&](TrialId id) { return gain(id) - error(id); });
  best.resize(std::min(best.size(), count));
  best = rebuild(best, limit);
  if (!best.empty()) round(best);
  return best;
}

}  // namespace autobuild
