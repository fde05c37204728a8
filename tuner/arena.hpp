#pragma once

#include <functional>

#include "tuner/measurement/race.hpp"
#include "tuner/trial.hpp"

namespace autobuild {

struct BuildOutcome {
  std::string failure;       // empty if it built
  bool out_of_time = false;  // the budget stopped it, which is no fault of the configuration
  std::string identity;
  Seconds elapsed{};  // of the last build alone
  // Picks out the other configurations that would fail in the same way.
  std::function<bool(const Configuration&)> dooms;
};

// Where candidates are built and run. Tests and benchmarks have a simulated one.
class Arena {
 public:
  virtual ~Arena() = default;
  virtual BuildOutcome build(Entrant entrant, const Configuration& configuration, Seconds limit) = 0;
  virtual Outcome run(Entrant entrant) = 0;
  // The entrant will not run again.
  virtual void release(Entrant entrant) = 0;
  // The same configuration with contraction off, if that might give the right output.
  virtual std::optional<Configuration> repair(const Configuration& configuration) const = 0;
  // What building it will take, with any first-time work.
  virtual Seconds build_estimate(const Configuration& configuration) const = 0;
  virtual Seconds time_left() const = 0;
};

}  // namespace autobuild
