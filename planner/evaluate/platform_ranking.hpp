#pragma once

// Ranks the platforms of a program that was never planned.
//
// Each collected plan gives, for a kind of platform, a fixed time and a time for each second of the
// baseline's work. A new program gets the weighted mean of those, where a plan weighs more the more similar
// its program's features are. The size of the input enters as the time that the baseline takes on it.

#include "planner/records.hpp"

namespace autobuild {

struct PlatformForecast {
  double speedup = 1;  // over the baseline's platform
  size_t plans = 0;    // How many plans the forecast rests on.
};

class PlatformForecaster {
 public:
  PlatformForecaster(const std::vector<PlanRecord>& records, const Features& features,
                     const Processor& processor, PlatformKind baseline);

  // A forecast for the baseline's kind of platform, and for each kind that some plan compares with it.
  std::map<PlatformKind, PlatformForecast> forecast(double baseline_seconds) const;

 private:
  struct Opinion {
    double fixed;
    double slope;
    double weight;
  };
  PlatformKind baseline_;
  std::map<PlatformKind, std::vector<Opinion>> opinions_;
};

// The least time of each kind of platform, as the plan's curves give it for the input.
std::vector<std::map<PlatformKind, double>> seconds_by_kind(const Plan& plan,
                                                            const std::vector<Values>& inputs);

}  // namespace autobuild
