#pragma once

#include "planner/prediction/small_runs.hpp"

namespace autobuild {

struct PredictOptions {
  ProjectOptions project;
  Words assignments;      // NAME=VALUE
  std::string processor;  // a measured type, a unique beginning of one, or a file that `machine` wrote;
                          // empty: this one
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
  std::string unit;  // of the size
  Scenario scenario;
  std::vector<VariantForecast> variants;  // the fastest first
  Words notes;
};

// Measures this machine first, if that was never done.
RunTimePrediction predict_run_time(const PredictOptions& options, Observer& observer);

}  // namespace autobuild
