#pragma once

// Chooses which configurations to try next, by Bayesian optimisation.
//
// The first trials are those of variant_screening.hpp and opening.hpp. After them the surrogate chooses among
// all outlines and the neighbours of the best trials, by the expected improvement for each second that a
// trial would take. The times of single files suggest further trials, as file_search.hpp describes. A leader
// that has gathered flags which seem to do nothing is also tried without them.

#include "tuner/search/neighbours.hpp"
#include "tuner/search/opening.hpp"
#include "tuner/search/variant_screening.hpp"

namespace autobuild {

class Surrogate;

class Search : public Strategy {
 public:
  Search(const ToolchainSpaces& spaces, const Ranking& ranking, const HotFiles& hot_files, uint64_t seed,
         bool times_files = false);

  std::vector<Pick> propose(const std::vector<Observation>& observations, BatchLimits limits) override;
  std::vector<Simplified> simplify(const std::vector<Observation>& observations) override;
  std::vector<double> estimate_gains(const std::vector<Observation>& observations, const Configuration& with,
                                     const std::vector<std::pair<Choice, Configuration>>& without) override;
  size_t screening_trials() const override { return screened_; }

 private:
  std::vector<Pick> screen_variants(const std::vector<Observation>& observations, const BatchLimits& limits);
  void adopt_variants(const std::vector<Choice>& variants);
  Configuration combine(const std::vector<Observation>& best_first, const Surrogate& surrogate);
  std::vector<Configuration> candidates(const std::vector<Observation>& best_first,
                                        const std::optional<Configuration>& combined);
  void learn_from(const std::vector<Observation>& observations);
  std::vector<Simplified> take_apart(Configuration leader, const Surrogate& surrogate);
  void take_file_proposals(const std::vector<Observation>& best_first, size_t trials, BatchLimits& limits,
                           std::vector<Pick>& picks);
  bool take(const Pick& pick, BatchLimits& limits, std::vector<Pick>& picks);

  const ToolchainSpaces& spaces_;
  std::vector<Pick> outlines_;
  HotFiles hot_files_;
  bool compares_files_;
  VariantScreening screening_;
  size_t screened_ = 0;
  std::vector<Choice> variants_;  // The screening's winners, which the next two members have been given.
  std::vector<Pick> ranked_;
  Opening opening_;
  Encoder encoder_;
  Neighbours neighbours_;
  std::set<Configuration> tried_;
  size_t simplified_at_ = 0;    // the number of trials when a simplified leader was last proposed
  size_t experimented_at_ = 0;  // The same for an experiment on the hot files.
};

}  // namespace autobuild
