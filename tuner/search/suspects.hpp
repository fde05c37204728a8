#pragma once

#include <set>

#include "tuner/search/strategy.hpp"

namespace autobuild {

// Estimates the chance that a configuration works. A failure is blamed on those of its choices, including its
// toolchain, that no successful trial has had. It blames nothing if a failure with fewer suspects explains
// it.
class Suspects {
 public:
  explicit Suspects(const std::vector<Observation>& observations);
  double chance_of_working(const Configuration& configuration) const;
  bool may_work(const Configuration& configuration) const { return chance_of_working(configuration) > 0.2; }

 private:
  std::vector<std::set<std::string>> failures_;
};

}  // namespace autobuild
