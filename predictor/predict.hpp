#pragma once

#include "predictor/small_runs.hpp"

namespace autobuild {

struct PredictOptions {
  ProjectOptions project;
  Words assignments;  // NAME=VALUE
  // A measured processor type, a unique prefix of one, or a file that `machine` wrote. If empty, this
  // machine.
  std::string processor;
  std::optional<uint64_t> memory_bytes;
  uint64_t seed = 1;
};

struct VariantForecast {
  Values variant;
  SmallRuns small;
  TimeForecast time;
};

struct RunTimePrediction {
  Values input;
  std::string unit;  // The name of what the size counts.
  Scenario scenario;
  std::vector<VariantForecast> variants;  // the fastest first
  std::set<std::string> builds;           // The configurations of the lock that were timed.
  Words notes;
};

// Measures this machine first, if that was never done.
RunTimePrediction predict_run_time(const PredictOptions& options, Observer& observer);

}  // namespace autobuild
