#pragma once

#include "selector/evaluation.hpp"
#include "selector/examples.hpp"
#include "support/statistics.hpp"

namespace autobuild {

// Gains of many programs. A program counts once, on however many processor types it was measured.
class Tally {
 public:
  void add(const Example& example, double gain) { gains_[example.family][example.program].push_back(gain); }

  size_t programs() const;

  // Needs a gain. Programs of one family are not independent, so the interval resamples whole families,
  // unless they are too few to show a spread.
  Estimate speedup() const;

 private:
  std::map<std::string, std::map<std::string, Sample>> gains_;
};

}  // namespace autobuild
