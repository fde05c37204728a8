#pragma once

#include "datasets/measurements.hpp"
#include "measure/timing/long_confirmation.hpp"
#include "profiler/pc_sampler/pc_samples.hpp"

namespace autobuild {

// How the reason of a trial that failed "verify.tests" begins.
inline constexpr std::string_view failed_tests_reason = "it fails the project's tests";

// The result of one verified run of a build.
struct Outcome {
  TrialStatus status = TrialStatus::ok;
  double cost = 0;  // Its time, or the user's metric, inverted if necessary so that less is better.
  Seconds time{};
  Seconds waited{};           // The time, or with a launcher the whole time that we waited for the run.
  std::vector<double> parts;  // each workload's cost, if there are several
  bool lost = false;          // Whether the run was stopped because it could no longer win.
  std::string reason;
  std::optional<double> tolerance_needed;
  // Whether it failed by differing from the reference, and not by a checker's verdict.
  bool output_differs = false;
  bool stopped = false;  // Whether it ran only to a progress point, so that most of its output is unverified.
  // What a sampled run recorded, and the PC samples that stand for the whole job.
  std::vector<SampledProcess> processes;
  PcSamples samples;
  std::optional<WholeRun> whole;  // For a whole run that followed the progress points.
};

}  // namespace autobuild
