#pragma once

#include "datasets/measurements.hpp"
#include "support/time.hpp"

namespace autobuild {

// How the reason of a trial that failed "verify.tests" begins.
inline constexpr std::string_view failed_tests_reason = "it fails the project's tests";

// One run of a candidate, verified.
struct Outcome {
  TrialStatus status = TrialStatus::ok;
  double cost = 0;  // its time, or the user's metric turned so that less is better
  Seconds time{};
  Seconds waited{};           // that, or with a launcher all that it took
  std::vector<double> parts;  // each workload's cost, if there are several
  bool lost = false;          // it was stopped, as it could no longer win
  std::string reason;
  std::optional<double> tolerance_needed;
  bool output_differs = false;  // from the reference, and not by the word of a checker
};

}  // namespace autobuild
