#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compilers/options/configuration.hpp"
#include "features/code_features.hpp"
#include "features/features.hpp"
#include "profiler/hardware/processor.hpp"
#include "project/settings/origin.hpp"

namespace autobuild {

enum class TrialStatus { ok, build_failed, crashed, timeout, wrong_output, duplicate };

// "ok", "build-failed", "crashed", "timeout", "wrong-output", "duplicate"
std::string_view name_of(TrialStatus status);
std::optional<TrialStatus> trial_status_named(std::string_view name);

// One figure from each of two independent sets of runs.
using Sets = std::array<double, 2>;

// One hot function in one build.
struct FunctionRow {
  std::string id;     // A random word, which is the same for this function in all builds of one collection.
  double time = 0;    // As a share of the baseline's whole time.
  CodeFeatures code;  // It is empty if the build has no such function, as when it was inlined.
  bool operator==(const FunctionRow&) const = default;
};

// One configuration of one program.
struct Measurement {
  Configuration configuration;
  TrialStatus status = TrialStatus::ok;
  // The speedup over the project's own build, from paired runs. A duplicate has the speedup of the trial that
  // it duplicates. It is absent if the configuration was not timed.
  std::optional<double> speedup;
  int runs = 0;                 // the pairs behind `speedup`
  std::vector<double> seconds;  // those runs' times
  double build_seconds = 0;
  bool common = false;  // Whether it is one of the configurations that `collect` measures for every program.
  std::optional<Sets> sets;  // The speedup in each of two independent sets of runs.
  // False if it was built without the flags that keep the baseline's arithmetic.
  bool keeps_semantics = true;
  std::string cause;  // Of a failure, in fixed words that hold nothing of the project's.
  std::vector<FunctionRow> functions;
};

// What one collection or tuning learned about one program on one processor type: one file of a dataset.
// `collect --profile-only` gives one without measurements.
struct ProgramRecord {
  std::string program;  // a name, never a path
  Processor processor;
  Features features;
  std::vector<double> baseline_seconds;
  std::vector<Measurement> measurements;
  Origin origin;
  std::vector<FunctionRow> functions;  // Those of the baseline.

  // The group of related programs that this one belongs to: its named family, or else its suite, or else
  // itself.
  std::string family() const;
};

}  // namespace autobuild
