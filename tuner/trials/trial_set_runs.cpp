// The part of the TrialSet that runs trials and records what each run showed.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuner/trials/trial_set.hpp"

namespace autobuild {

std::optional<Outcome> TrialSet::run(TrialId id, RunKind kind) {
  const Seconds before = executor_.time_left();
  Outcome outcome = kind == RunKind::estimate ? executor_.estimate(id, lost_at(id))
                    : kind == RunKind::whole  ? executor_.run(id, lost_at(id))
                                              : executor_.run_followed(id);
  return record(id, kind, std::move(outcome), before - executor_.time_left());
}

std::optional<std::vector<std::optional<Outcome>>> TrialSet::run_interleaved(const TrialIds& ids,
                                                                             RunKind kind) {
  // A new trial is expected to be as fast as the best of the others.
  double best = 0;
  for (const TrialId id : ids) best = std::max(best, gain(id));
  std::vector<Entrant> entrants;
  entrants.reserve(ids.size());
  for (const TrialId id : ids)
    entrants.push_back(
        {id, lost_at(id), std::exp(id == baseline_id || trial(id).speedup ? -gain(id) : -best)});
  std::optional<std::vector<Outcome>> outcomes = executor_.run_interleaved(entrants, kind);
  if (!outcomes) return std::nullopt;
  std::vector<std::optional<Outcome>> recorded;
  recorded.reserve(ids.size());
  for (size_t index = 0; index < ids.size(); ++index) {
    // Starting and verifying a run take about this long.
    const Seconds elapsed = outcomes->at(index).waited + Seconds(0.02);
    recorded.push_back(record(ids[index], kind, std::move(outcomes->at(index)), elapsed));
  }
  return recorded;
}

Measure TrialSet::measure(RunKind kind) {
  const auto cost_of = [](const std::optional<Outcome>& outcome) {
    return outcome ? Cost(outcome->cost) : std::nullopt;
  };
  return {[this, kind, cost_of](TrialId id) { return cost_of(run(id, kind)); },
          [this, kind, cost_of](const TrialIds& ids) -> std::optional<std::vector<Cost>> {
            const auto outcomes = run_interleaved(ids, kind);
            if (!outcomes) return std::nullopt;
            std::vector<Cost> costs(ids.size());
            std::ranges::transform(*outcomes, costs.begin(), cost_of);
            return costs;
          }};
}

std::optional<Outcome> TrialSet::record(TrialId id, RunKind kind, Outcome outcome, Seconds elapsed) {
  if (outcome.status == TrialStatus::ok) {
    // The history holds what the search's own runs take.
    if (kind != RunKind::estimate && executor_.whole_run_costs()) return outcome;
    histories_[id].costs.push_back(outcome.cost);
    histories_[id].elapsed.push_back(std::max(elapsed.count(), 1e-4));
    if (id != baseline_id) edit(id).seconds.push_back(outcome.time.count());
    return outcome;
  }
  Trial& failed = edit(id);
  failed.status = outcome.status;
  failed.reason = outcome.reason;
  failed.tolerance_needed = outcome.tolerance_needed;
  if (outcome.lost) failed.slower_than = median(histories_.at(baseline_id).costs) / lost_at_.at(id);
  // A trial that is not yet published will be reported with its batch.
  if (std::exchange(failed.speedup, std::nullopt) && std::cmp_less_equal(id, published_))
    observer_.trial(failed);
  return std::nullopt;
}

void TrialSet::round(TrialIds& ids) {
  // The baseline joins a round now and then, so that the speed estimates stay relative to it.
  const bool ties = tied_with_ - time_left() > 20 * run_cost({baseline_id}) && !is_among(baseline_id, ids);
  if (ties || is_among(baseline_id, ids)) tied_with_ = time_left();
  if (ties) ids.push_back(baseline_id);
  race_.round(ids);
  if (ties) ids.pop_back();
  update_estimates();
}

TrialIds TrialSet::run_while(const TrialIds& ids, const std::function<bool(const TrialIds&, int)>& go_on) {
  TrialIds left = race_.run_while(ids, go_on);
  update_estimates();
  save();
  return left;
}

// A compiler that loses as a whole may still win in one file, so its first trial that shows the files is not
// stopped.
bool TrialSet::must_show_files(TrialId id) const {
  const Configuration& configuration = trial(id).configuration;
  return executor_.times_files() && !configuration.has("lto") &&
         std::ranges::none_of(trials_, [&](const Trial& other) {
           return other.configuration.toolchain == configuration.toolchain && other.speedup &&
                  !file_gains(other.number).empty();
         });
}

void TrialSet::first_round(const TrialIds& new_trials, TrialId leader) {
  const Vector& costs = histories_.at(leader).costs;
  // If the leader's own run was slow, the machine was busy, and the trials that were stopped get a second
  // run.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const double usual = median({costs.end() - std::min<ptrdiff_t>(std::ssize(costs), 3), costs.end()});
    TrialIds ids;
    for (const TrialId id : new_trials) {
      if (std::exchange(edit(id).slower_than, std::nullopt)) edit(id).status = TrialStatus::ok;
      if (!is_running(id)) continue;
      edit(id).reason.clear();
      ids.push_back(id);
      if (!must_show_files(id))
        lost_at_[id] = (attempt == 0 ? usual : costs.back()) * std::max(1.6, std::exp(7 * noise_));
    }
    if (ids.empty()) return;
    ids.push_back(leader);
    round(ids);
    lost_at_.clear();
    if (!is_running(leader) || std::log(costs.back() / usual) < std::max(0.2, 3 * noise_)) return;
  }
}

// A part verifies only what it has printed. Another compiler or target can round differently, which often
// shows only in the job's final results. So the first trial of each that gets ahead of the leader also runs
// whole. Once such a run has failed, the slower trials run whole too, or the search would take them as proof
// that they work.
void TrialSet::verify_rest_of_job(TrialIds new_trials, double gain_to_beat) {
  if (!executor_.whole_run_costs().value_or(WholeRunCosts()).suits_trials) return;
  std::ranges::stable_sort(new_trials, std::greater(), [&](TrialId id) { return gain(id); });
  for (const TrialId id : new_trials) {
    const Configuration& configuration = trial(id).configuration;
    const std::string toolchains = configuration.toolchain + configuration.second_toolchain();
    if (!is_running(id) || verified_whole_.contains({toolchains, configuration.has("target")}) ||
        (!part_missed_failure_ && gain(id) <= gain_to_beat))
      continue;
    observer_.activity(fmt::format("verifying trial {} on the whole job", id));
    if (run(id, RunKind::whole)) {
      verified_whole_.insert({{toolchains, false}, {toolchains, configuration.has("target")}});
    } else {
      part_missed_failure_ = true;
    }
  }
}

TrialIds TrialSet::screen(const TrialIds& new_trials, TrialId leader, Seconds limit) {
  return run_and_repair(new_trials, limit, [&](const TrialIds& ids) {
    const TrialId rival = is_running(leader) ? leader : baseline_id;
    first_round(ids, rival);
    verify_rest_of_job(ids, gain(rival));
  });
}

TrialIds TrialSet::verify(const TrialIds& new_trials, Seconds limit) {
  return run_and_repair(new_trials, limit, [&](const TrialIds& ids) {
    for (const TrialId id : ids) {
      if (is_running(id)) run(id, RunKind::estimate);
    }
    verify_rest_of_job(ids, -HUGE_VAL);
  });
}

TrialIds TrialSet::run_and_repair(const TrialIds& new_trials, Seconds limit,
                                  const std::function<void(const TrialIds&)>& run_once) {
  const Seconds left = executor_.time_left();
  run_once(new_trials);
  const TrialIds repaired = repair(new_trials, limit - (left - executor_.time_left()));
  run_once(repaired);
  if (std::ranges::any_of(repaired, [&](TrialId each) { return is_running(each); }) &&
      !std::exchange(needs_repair_, true))
    observer_.note(
        "fused multiply-add changes the output by more than the tolerance, so contraction stays off");
  publish(new_trials);
  TrialIds running;
  for (const TrialId id : new_trials) {
    if (is_running(id)) running.push_back(id);
    if (!is_running(id)) release(id);
  }
  return running;
}

}  // namespace autobuild
