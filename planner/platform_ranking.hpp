#pragma once

// Which platform to expect most of, for a program that was never planned.
//
// Each collected plan shows, for a kind of platform, a fixed time and a time for each second of the
// baseline's work. A new program gets the weighted mean of those, where plans weigh more the more alike the
// programs' features are. The size of its input enters as the time that its baseline takes on it.

#include "planner/records.hpp"

namespace autobuild {

struct PlatformForecast {
  double speedup = 1;  // over the baseline's platform
  size_t plans = 0;    // that it rests on
};

class PlatformForecaster {
 public:
  PlatformForecaster(const std::vector<PlanRecord>& records, const Features& features,
                     const Processor& processor, PlatformKind baseline);

  // For the baseline's kind, and each that some plan compares with it.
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
