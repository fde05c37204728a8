#pragma once

#include <functional>

#include "tuner/measurement/race.hpp"
#include "tuner/trial.hpp"

namespace autobuild {

using Filter = std::function<bool(const Configuration&)>;

struct BuildOutcome {
  std::string failure;       // empty if it built
  bool out_of_time = false;  // the budget stopped it, which is no fault of the configuration
  std::string identity;
  std::string hot_identity;  // equal for builds that differ only where no time is spent; empty if unknown
  Seconds elapsed{};         // of the last build alone
  Filter dooms;              // picks out the other configurations that would fail in the same way
};

// The project's own build, as the first runs showed it.
struct Incumbent {
  std::string identity;
  Sample costs;
  Seconds run_cost{};  // what one run took of the budget
};

// Where candidates are built and run. Tests and benchmarks have a simulated one.
class Arena {
 public:
  using Entries = std::map<Entrant, Configuration>;
  virtual ~Arena() = default;
  // Side by side, as far as the machine allows.
  virtual std::map<Entrant, BuildOutcome> build(const Entries& entries, Seconds limit) = 0;
  // The run may be stopped once its cost is sure to be above `lost_at`.
  virtual Outcome run(Entrant entrant, std::optional<double> lost_at) = 0;
  // Why it fails the project's own tests. Empty if it passes, or there are none.
  virtual std::string test(Entrant /*entrant*/) { return ""; }
  virtual Seconds test_estimate() const { return {}; }
  // The entrant will not run again.
  virtual void release(Entrant entrant) = 0;
  // What building it will take, with any first-time work.
  virtual Seconds build_estimate(const Configuration& configuration) const = 0;
  // How many builds can run side by side.
  virtual size_t lanes() const = 0;
  virtual Seconds time_spent() const = 0;
  virtual Seconds time_left() const = 0;
};

}  // namespace autobuild
