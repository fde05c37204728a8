#include "tuner/parallel/shared_search.hpp"

#include <climits>

namespace autobuild {

void SharedSearch::join(std::unique_ptr<SharedTrials> shared, size_t workers) {
  shared_ = std::move(shared);
  known_workers_ = workers;
  last_news_ = trial_set_.executor().time_spent();
}

void SharedSearch::report_changes() {
  const std::vector<Observation> observations = trial_set_.observations(baseline_id);
  for (const Trial& trial : trial_set_.trials()) {
    const std::pair state(trial.status, trial.runs);
    if (adopted_.contains(trial.number) ||
        (reported_.contains(trial.number) && reported_[trial.number] == state))
      continue;
    reported_[trial.number] = state;
    shared_->report(trial, observations[trial.number - 1]);
  }
}

void SharedSearch::read_news() {
  for (TrialReport& report : shared_->read_news()) {
    last_news_ = trial_set_.executor().time_spent();
    other_workers_.insert(report.worker);
    const Configuration key = report.observation.configuration;
    if (offers_(key) && (report.trial || !reports_.contains(key))) reports_[key] = std::move(report);
  }
}

std::vector<Configuration> SharedSearch::in_progress() const {
  std::vector<Configuration> configurations;
  for (const auto& [configuration, report] : reports_) {
    if (!report.trial) configurations.push_back(configuration);
  }
  return configurations;
}

OtherWorkers SharedSearch::others() const {
  OtherWorkers others{std::max(known_workers_ - 1, other_workers_.size()), reports_.size() - adopted_.size()};
  for (const auto& [configuration, report] : reports_) {
    if (const auto& gain = report.observation.gain)
      others.best_gain = std::max(others.best_gain, *gain - report.observation.error);
  }
  return others;
}

std::vector<Observation> SharedSearch::with_others(std::vector<Observation> observations) const {
  std::set<Configuration> own;
  for (Observation& each : observations) {
    own.insert(each.configuration);
    const auto found = reports_.find(each.configuration);
    if (found == reports_.end() || !found->second.trial) continue;
    // An adopted trial lacks these.
    if (each.files.empty() && each.gain) each.files = found->second.observation.files;
    if (!each.twin) each.twin = found->second.observation.twin;
  }
  for (const auto& [configuration, report] : reports_) {
    if (report.trial && !own.contains(configuration)) observations.push_back(report.observation);
  }
  return observations;
}

std::vector<Pick> SharedSearch::propose(const std::vector<Observation>& observations, BatchLimits limits) {
  if (!shared_) return own_.propose(observations, limits);
  // Two workers may choose the same at the same moment. The one whose claim comes second chooses again.
  for (;; read_news()) {
    std::vector<Observation> all = with_others(observations);
    // This worker's leader may be far behind another's.
    for (Observation& each : all) each.leads = false;
    limits.in_progress = in_progress();
    std::vector<Pick> picks = own_.propose(all, limits);
    if (picks.empty()) return picks;
    std::erase_if(picks, [&](const Pick& pick) { return !shared_->claim(pick.configuration); });
    if (!picks.empty()) return picks;
  }
}

bool SharedSearch::help(SearchLoop& loop) {
  report_changes();
  read_news();
  loop.work_beside(others());
  const Seconds before = trial_set_.time_left();
  const bool worked = loop.run_batch();
  longest_step_ = std::max(longest_step_, before - trial_set_.time_left());
  report_changes();
  return worked;
}

void SharedSearch::adopt(size_t most_trials) {
  read_news();
  // A trial that gave one wrong result anywhere is never handed back.
  for (const auto& [id, key] : adopted_) {
    if (const auto& latest = reports_.at(key).trial;
        latest && latest->misbehaved() && trial_set_.is_running(id))
      trial_set_.reject(id, latest->status, latest->reason);
  }
  std::set<Configuration> known;
  for (const Observation& each : trial_set_.observations(baseline_id)) known.insert(each.configuration);
  TrialIds fresh;
  for (const auto& [key, report] : reports_) {
    if (!report.trial || known.contains(key) || trial_set_.trials().size() >= most_trials) continue;
    Trial trial = *report.trial;
    // The worker's own reason names the twin by a number that means nothing here.
    if (trial.status == TrialStatus::duplicate && report.observation.twin)
      trial.reason = "the same code as an earlier trial";
    const TrialId id = fresh.emplace_back(trial_set_.adopt(trial));
    adopted_[id] = key;
    unbuilt_.push_back(id);
    shared_->note_adoption(report, id);
  }
  if (!fresh.empty()) trial_set_.publish(fresh);
}

SharedSearch::Step SharedSearch::coordinate(SearchLoop& loop) {
  adopt(loop.rules().most_trials.value_or(INT_MAX));
  loop.work_beside(others());
  if (!loop.may_go_on()) return Step::ended;
  // Among many workers, one more trial is worth less than taking up another's good trial at once.
  constexpr size_t enough_in_progress = 10;
  if (loop.take_up(unbuilt_, 1, 2)) return Step::worked;
  report_changes();
  if (in_progress().size() < enough_in_progress && help(loop)) return Step::worked;
  // A worker that was lost never reports, so its trials are not awaited for ever.
  const bool is_overdue = trial_set_.executor().time_spent() - last_news_ > 3 * longest_step_ + Seconds(20);
  return in_progress().empty() || is_overdue ? Step::ended : Step::idle;
}

void SharedSearch::conclude(SearchLoop& loop) {
  adopt(loop.rules().most_trials.value_or(INT_MAX));
  loop.work_beside({});
  loop.take_up(unbuilt_, 2, 0);
  loop.final_race();
}

}  // namespace autobuild
