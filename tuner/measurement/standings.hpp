#pragma once

// Every entrant's speed on one scale, though most never ran in the same round.
//
// A run's cost is its entrant's own, times how slow the machine was in that round, and the machine changes
// little from one round to the next, and tends back to its usual speed. Both are fitted to all runs, with
// less weight for those that are far off.

#include "tuner/measurement/race.hpp"

namespace autobuild {

class Standings {
 public:
  // Takes in the rounds that are new. `noise` is as for Race::noise.
  void update(const std::vector<Round>& rounds, double noise);

  int runs(Entrant entrant) const { return static_cast<size_t>(entrant) < runs_.size() ? runs_[entrant] : 0; }
  // The logarithm of its speed-up over the baseline. Both must have run.
  double gain(Entrant entrant) const { return costs_[baseline_entrant] - costs_[entrant]; }

 private:
  struct Run {
    size_t round;
    Entrant entrant;
    double cost;
  };
  void add(const Round& round);

  std::vector<Run> all_;
  std::vector<double> slowness_;  // by round
  std::vector<double> costs_;     // by entrant
  std::vector<int> runs_;
};

}  // namespace autobuild
