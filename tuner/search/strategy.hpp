#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compilers/options/configuration.hpp"
#include "support/numeric/statistics.hpp"
#include "support/time.hpp"

namespace autobuild {

// A configuration that is proposed for a trial.
struct Pick {
  Configuration configuration;
  double predicted = 0;                   // The logarithm of the speedup that the network predicts.
  double uncertainty = 0;                 // The network's uncertainty about that.
  std::map<std::string, double> reasons;  // Each feature's contribution to the predicted gain.
  std::optional<Interval> interval;       // It holds the measured gain nine times in ten.
  Vector surprises;                       // As in Prediction.
};

// What the network expects each refinement to add, by toolchain.
using RefinementGains = std::map<std::pair<std::string, Choice>, double>;

struct Ranking {
  std::vector<Pick>
      outlines;  // All of them. The network's picks come first, in the order in which to try them.
  RefinementGains refinements;
};

// How fast one hot file was in a trial. Only the differences between trials have a meaning.
struct FileGain {
  double gain = 0;
  double error = 0;
  double share = 0;  // of that trial's time
};

// What came of a trial.
struct Observation {
  Configuration configuration;
  std::optional<double> gain;         // The logarithm of its speedup, or nothing if it failed.
  double error = 0;                   // The standard error of the gain.
  std::optional<Configuration> twin;  // An earlier configuration that gave the same machine code.
  bool leads = false;
  std::map<std::string, FileGain> files;  // It is empty unless the trial was sampled and has no LTO.
};

// The limits of the next batch of trials.
struct BatchLimits {
  size_t trials = 1;
  Seconds time{1e9};
  // The time that a trial would take, or nothing for a configuration that is known to fail.
  std::function<std::optional<Seconds>(const Configuration&)> cost;
  std::vector<Configuration> in_progress;  // What other workers are trying just now.
  size_t workers = 1;
  size_t trials_left = 1000;  // In this batch and all later ones.
};

// A leader with some of its choices taken out.
struct Simplified {
  Configuration configuration;
  double loss = 0;  // The expected loss, in the logarithm of the speed.
};

// Chooses what to try. `tune` uses Search, and the benchmark implements rival strategies.
class Strategy {
 public:
  virtual ~Strategy() = default;
  // Returns configurations that it has not proposed before, or none if nothing is left that is worth a trial.
  virtual std::vector<Pick> propose(const std::vector<Observation>& observations, BatchLimits limits) = 0;
  // How many of its proposals so far only compare the user's variants.
  virtual size_t screening_trials() const { return 0; }
  // The leader with fewer and fewer choices, which are removed in the order that should lose the least speed.
  virtual std::vector<Simplified> simplify(const std::vector<Observation>& /*observations*/) { return {}; }
  // The log speedup of `with` over each configuration that lacks one of its choices, as the trials suggest
  // it.
  virtual std::vector<double> estimate_gains(
      const std::vector<Observation>& /*observations*/, const Configuration& /*with*/,
      const std::vector<std::pair<Choice, Configuration>>& /*without*/) {
    return {};
  }
};

}  // namespace autobuild
