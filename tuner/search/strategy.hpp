#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compilers/configuration.hpp"
#include "support/time.hpp"

namespace autobuild {

struct Pick {
  Configuration configuration;
  double predicted = 0;                   // the logarithm of the speed-up, as the network gave it
  double uncertainty = 0;                 // the network's
  std::map<std::string, double> reasons;  // feature -> its part in the predicted lead
};

// What came of a trial.
struct Observation {
  Configuration configuration;
  std::optional<double> gain;         // the logarithm of its speed-up; nothing if it failed
  double error = 0;                   // the standard error of that
  std::optional<Configuration> twin;  // one that gave the same code
  bool leads = false;
};

// What the next batch of trials may be.
struct Allowance {
  size_t trials = 1;
  Seconds time{1e9};
  // What a trial would take. Nothing for a configuration that is known to fail.
  std::function<std::optional<Seconds>(const Configuration&)> cost;
};

// A leader with some of its choices taken out.
struct Simplified {
  Configuration configuration;
  double loss = 0;  // expected, in the logarithm of the speed
};

// Chooses what to try. `tune` uses Search; the benchmark has rivals.
class Strategy {
 public:
  virtual ~Strategy() = default;
  // Configurations that it has not given before. None when it has nothing left that is worth a trial.
  virtual std::vector<Pick> propose(const std::vector<Observation>& observations, Allowance allowance) = 0;
  // The leader with ever fewer choices, in the order that should lose least.
  virtual std::vector<Simplified> simplify(const std::vector<Observation>& /*observations*/) { return {}; }
};

}  // namespace autobuild
