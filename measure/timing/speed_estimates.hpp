#pragma once

// Estimates the speed of every trial on one scale, though most pairs of trials never ran in the same round.
//
// The model is that a run's cost is its trial's own cost times the machine's slowness in that round. The
// slowness changes little from one round to the next, and tends back to its usual value. Costs and slownesses
// are fitted to all runs, with less weight for outliers. Interleaved runs are far more precise than any such
// guess at the slowness, so they alone decide it.

#include "measure/timing/race.hpp"

namespace autobuild {

class SpeedEstimates {
 public:
  // Adds the rounds that are new since the last call, and fits again. `noise` comes from Race::noise.
  void update(const std::vector<Round>& rounds, double noise, bool interleaved = false);

  int runs(TrialId id) const { return static_cast<size_t>(id) < runs_.size() ? runs_[id] : 0; }
  // The logarithm of its speed-up over the baseline. Both must have run.
  double gain(TrialId id) const { return costs_[baseline_id] - costs_[id]; }

 private:
  struct Run {
    size_t round;
    TrialId id;
    double cost;
  };
  void add(const Round& round);

  std::vector<Run> all_;
  std::vector<double> slowness_;  // by round
  std::vector<double> costs_;     // The log cost of each trial, by its id.
  std::vector<int> runs_;
};

}  // namespace autobuild
