#pragma once

// Runs the trials that a LocalExecutor has built, and keeps what their PC samples show.

#include "measure/progress/part_runner.hpp"
#include "tuner/search/encoder.hpp"
#include "tuner/trials/trial_executor.hpp"

namespace autobuild {

// The name of a trial's slot and log, such as "trial-07".
std::string trial_name(TrialId id);

// The slot of the build that stands in for a trial on the job's part.
std::string stand_in_name(TrialId id);

class TrialRunner {
 public:
  // With LTO, a whole build may inline every function that marks the job's progress. A build of only its hot
  // sources keeps the calls from the others. `build_stand_in` makes one, and returns false if it cannot.
  using BuildStandIn = std::function<bool(TrialId)>;
  TrialRunner(const PreparedProject& project, const Budget& budget, BuildStandIn build_stand_in);

  // From now on, estimates are sampled, and give a time for each of these files.
  void time_files(const HotFiles& files);
  bool times_files() const { return !timed_steps_.empty(); }
  // From now on, estimates are sampled, whether or not files are timed.
  void sample_estimates() { samples_estimates_ = true; }
  // The slot whose binaries the trial's estimates run.
  std::string part_slot(TrialId id) const;
  // Says that the trial is being built, and with which values it will run. One that `must_be_timed` runs
  // whole, however long that takes, if it cannot run the part.
  void begin(TrialId id, Values values, bool must_be_timed);
  const Values& values(TrialId id) const { return values_.at(id); }

  // See TrialExecutor for these.
  Outcome run(TrialId id, std::optional<double> lost_at, const SampledRun& how = {}) const;
  Outcome estimate(TrialId id, std::optional<double> lost_at);
  Outcome run_followed(TrialId id);
  std::optional<std::vector<Outcome>> run_interleaved(const std::vector<Entrant>& entrants, RunKind kind);
  std::vector<WholeRun> earlier_whole_runs() const { return part_runner_.value().earlier_runs(); }
  int runs_to_time_functions() const;
  bool can_run_part(TrialId id) const { return !without_points_.contains(id); }
  FileSamples file_samples(TrialId id) const;

  // The PC samples of the trial's followed runs.
  PcSamples whole_samples(TrialId id) const {
    return whole_samples_.contains(id) ? whole_samples_.at(id) : PcSamples();
  }

 private:
  bool has_stand_in(TrialId id) const { return project_.workspace->holds(stand_in_name(id)); }
  std::optional<Outcome> run_part(TrialId id, std::optional<double> lost_at);
  Outcome run_in_place_of_part(TrialId id, std::optional<double> lost_at);
  bool may_run_whole(TrialId id) const;
  std::optional<std::map<TrialId, Outcome>> interleave_parts(const std::vector<Entrant>& entrants);
  std::optional<std::vector<Outcome>> interleave_estimates(const std::vector<Entrant>& entrants);
  void note_estimate(TrialId id, const Outcome& outcome);
  void note_followed(TrialId id, const Outcome& outcome);
  void add_file_samples(TrialId id, const PcSamples& samples);

  const PreparedProject& project_;
  const Budget& budget_;
  BuildStandIn build_stand_in_;
  std::optional<PartRunner> part_runner_;
  std::vector<BuildStep> timed_steps_;  // The links, and the compilations of the timed files.
  bool samples_estimates_ = false;
  std::map<TrialId, Values> values_;
  std::set<TrialId> without_points_;
  std::set<TrialId> must_be_timed_;
  std::map<TrialId, FileSamples> file_samples_;
  std::map<TrialId, PcSamples> whole_samples_;
};

}  // namespace autobuild
