#pragma once

// Runs builds on the part of the job that prepare() chose, or on the whole job while following its points.

#include "measure/prepare.hpp"

namespace autobuild {

class PartRunner {
 public:
  // The project must have a part.
  explicit PartRunner(const PreparedProject& project) : project_(project), part_(project.part.value()) {}

  // The outcome's cost is the time that the whole job would take at this run's speed, and its samples are
  // those of the window. The run is stopped once that cost is sure to exceed `lost_at`. Returns nothing if
  // the build passes none of the progress points.
  std::optional<Outcome> run_part(const std::string& slot,
                                  std::optional<double> lost_at = std::nullopt) const;

  // Runs and verifies the whole job. After a candidate's run, only the markers that it has are used, if it
  // has any.
  Outcome run_whole(const std::string& slot);

  // The same two for a round of interleaved runs, whose `how` is filled in. They return nothing if the runs
  // have to follow each other. A whole round has one candidate at most.
  std::optional<std::vector<std::optional<Outcome>>> run_parts(std::vector<Turn> turns) const;
  std::optional<std::vector<Outcome>> run_wholes(std::vector<Turn> turns);

  // The same for parts that run at the same time.
  std::vector<std::optional<Outcome>> run_parts_side_by_side(std::vector<Turn> turns) const;

  // Whether this candidate passed progress points in the latest whole run that did.
  bool passes_points(const std::string& slot) const { return slot == ran_whole_; }

  // The baseline's whole runs from before the search, timed by the markers that are now in use.
  std::vector<WholeRun> earlier_runs() const;

 private:
  SampledRun how_to_stop(const std::string& slot, std::optional<double> lost_at) const;
  std::optional<Outcome> time_part(Outcome outcome, const SampledRun& how, bool may_lose) const;
  void time_whole(const std::string& slot, Outcome& outcome);

  const PreparedProject& project_;
  JobPart part_;
  std::string ran_whole_;  // The candidate that is known to pass every point in `part_`.
};

// Whether a job that has a part is confirmed as interleaved_confirmation.hpp describes.
bool confirms_in_whole_pairs(const PreparedProject& project);

// The failure of a build that cannot be timed on the part.
Outcome passes_no_point();

// The request that stops a run of the project at the end of its part, or no request if it has no part. With
// Sampling::Mode::train, an instrumented build writes its counts there.
Sampling stop_after_part(const PreparedProject& project, Sampling::Mode mode, Seconds timeout);

}  // namespace autobuild
