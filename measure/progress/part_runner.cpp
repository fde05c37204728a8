#include "measure/progress/part_runner.hpp"

#include <fmt/core.h>

#include <utility>

#include "measure/progress/part_timing.hpp"

namespace autobuild {

SampledRun PartRunner::how_to_stop(const std::string& slot, std::optional<double> lost_at) const {
  // The markers' points lie a little after the end of the part.
  constexpr double last_point = 1.15;
  const double slowdown = std::min(lost_at.value_or(HUGE_VAL) / (part_.end + part_.outside), 4.0);
  const double limit =
      slot == baseline_slot || slot == ran_whole_ ? 1e9 : slowdown * last_point * part_.stop + 0.1;
  return {sampling_for(part_, Sampling::Mode::stop, limit), project_.part_runs.compares_output};
}

std::optional<Outcome> PartRunner::time_part(Outcome outcome, const SampledRun& how, bool may_lose) const {
  // A build that is this far behind at its limit has more likely lost its markers than its speed.
  constexpr double least_share_done = 0.2;
  // A run that the sampler could not stop has run whole, and its time stands.
  if (outcome.status != TrialStatus::ok || !outcome.stopped) return outcome;
  const SampledProcess* process = following_process(outcome.processes, part_);
  if (process == nullptr) return std::nullopt;
  if (const std::optional<PartTime> time = time_of_part(part_, *process)) {
    outcome.time = Seconds(outcome.cost = time->whole);
    outcome.samples = process->samples_since(time->window_start);
    return outcome;
  }
  if (share_done(part_, *process) < least_share_done) return std::nullopt;
  return Outcome{.status = TrialStatus::timeout,
                 .lost = may_lose,
                 .reason = fmt::format("stopped after {}, far behind the leader",
                                       format_time(Seconds(how.sampling.limit)))};
}

std::optional<Outcome> PartRunner::run_part(const std::string& slot, std::optional<double> lost_at) const {
  const SampledRun how = how_to_stop(slot, lost_at);
  return time_part(slot == baseline_slot ? project_.verified->run_baseline(how)
                                         : project_.verified->run(slot, {}, {}, how),
                   how, lost_at.has_value());
}

std::optional<std::vector<std::optional<Outcome>>> PartRunner::run_parts(std::vector<Turn> turns) const {
  std::vector<bool> may_lose;
  for (Turn& turn : turns) {
    may_lose.push_back(turn.lost_at.has_value());
    turn.how = how_to_stop(turn.slot, std::exchange(turn.lost_at, std::nullopt));
  }
  const std::optional<std::vector<Outcome>> outcomes = project_.verified->run_interleaved(turns);
  if (!outcomes) return std::nullopt;
  std::vector<std::optional<Outcome>> timed;
  timed.reserve(turns.size());
  for (size_t index = 0; index < turns.size(); ++index)
    timed.push_back(time_part(outcomes->at(index), turns[index].how, may_lose[index]));
  return timed;
}

std::vector<std::optional<Outcome>> PartRunner::run_parts_side_by_side(std::vector<Turn> turns) const {
  const SampledRun how = how_to_stop(turns.at(0).slot, std::nullopt);
  for (Turn& turn : turns) turn.how = how;
  std::vector<std::optional<Outcome>> timed;
  for (const Outcome& outcome : project_.verified->run_side_by_side(turns))
    timed.push_back(time_part(outcome, how, false));
  return timed;
}

void PartRunner::time_whole(const std::string& slot, Outcome& outcome) {
  if (outcome.status != TrialStatus::ok) return;
  const SampledProcess* found = following_process(outcome.processes, part_);
  const SampledProcess process = found != nullptr ? *found : SampledProcess();
  JobPart shared = part_;
  shared.keep_markers_of(process);
  outcome.whole = whole_run_of(shared, process, outcome.cost);
  if (slot == baseline_slot || outcome.whole->intervals.empty()) return;
  part_ = shared;
  ran_whole_ = slot;
}

Outcome PartRunner::run_whole(const std::string& slot) {
  const bool is_baseline = slot == baseline_slot;
  if (!is_baseline) part_ = project_.part.value();
  const SampledRun how{sampling_for(part_, Sampling::Mode::follow)};
  Outcome outcome =
      is_baseline ? project_.verified->run_baseline(how) : project_.verified->run(slot, {}, {}, how);
  time_whole(slot, outcome);
  return outcome;
}

std::optional<std::vector<Outcome>> PartRunner::run_wholes(std::vector<Turn> turns) {
  part_ = project_.part.value();
  for (Turn& turn : turns) turn.how = {sampling_for(part_, Sampling::Mode::follow)};
  std::optional<std::vector<Outcome>> outcomes = project_.verified->run_interleaved(turns);
  for (size_t index = 0; outcomes && index < turns.size(); ++index)
    time_whole(turns[index].slot, outcomes->at(index));
  return outcomes;
}

std::vector<WholeRun> PartRunner::earlier_runs() const {
  std::vector<WholeRun> runs;
  runs.reserve(project_.part_runs.followed.size());
  for (const auto& [seconds, process] : project_.part_runs.followed)
    runs.push_back(whole_run_of(part_, process, seconds));
  return runs;
}

bool confirms_in_whole_pairs(const PreparedProject& project) {
  return project.baseline.costs.has_whole_pairs && project.verified.value().interleaves();
}

Outcome passes_no_point() {
  return {
      .status = TrialStatus::timeout,
      .reason = "it passes none of the job's progress points in time, and a whole run would take too long"};
}

Sampling stop_after_part(const PreparedProject& project, Sampling::Mode mode, Seconds timeout) {
  // Instrumented code may be many times slower, and may have lost its markers.
  constexpr double most_slowdown = 6;
  if (!project.part) return {};
  return sampling_for(*project.part, mode,
                      std::min(most_slowdown * project.part->stop, 0.7 * timeout.count()));
}

}  // namespace autobuild
