#pragma once

#include "selector/evaluation/evaluation.hpp"
#include "selector/training/examples.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

// Gains of many programs. A program counts once, on however many processor types it was measured.
class Tally {
 public:
  void add(const Example& example, double gain) { gains_[example.family][example.program].push_back(gain); }

  size_t programs() const;

  // The geometric mean with a bootstrap interval. There must be at least one gain. Programs of one family are
  // not independent, so whole families are resampled, unless there are too few of them.
  Estimate speedup() const;

 private:
  std::map<std::string, std::map<std::string, Vector>> gains_;
};

}  // namespace autobuild
