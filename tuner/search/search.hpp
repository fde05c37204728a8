#pragma once

// Chooses which configurations to try next, by Bayesian optimisation.
//
// The first few trials are the network's picks, in its order. After them the surrogate chooses among all
// outlines and the neighbours of the best trials, by the expected improvement for each second that a trial
// would take. A leader that has gathered flags which seem to do nothing is also tried without them.

#include "tuner/search/neighbours.hpp"

namespace autobuild {

class Surrogate;

class Search : public Strategy {
 public:
  // `ranked` has every outline. Its first `opening` entries are the network's picks.
  static constexpr size_t opening = 3;
  Search(const ToolchainSpaces& spaces, std::vector<Pick> ranked, const HotFiles& hot_files, uint64_t seed);

  std::vector<Pick> propose(const std::vector<Observation>& observations, BatchLimits limits) override;
  std::vector<Simplified> simplify(const std::vector<Observation>& observations) override;

 private:
  std::vector<Configuration> candidates(const std::vector<Observation>& best_first);
  void learn_from(const std::vector<Observation>& observations);
  std::vector<Simplified> take_apart(Configuration leader, const Surrogate& surrogate);
  bool take(const Pick& pick, BatchLimits& limits, std::vector<Pick>& picks);

  const ToolchainSpaces& spaces_;
  std::vector<Pick> ranked_;
  std::vector<Pick> openers_;
  Encoder encoder_;
  Neighbours neighbours_;
  std::set<Configuration> tried_;
  size_t simplified_at_ = 0;  // the number of trials when a simplified leader was last proposed
};

}  // namespace autobuild
