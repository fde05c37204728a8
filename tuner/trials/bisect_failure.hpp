#pragma once

#include "tuner/trials/local_executor.hpp"

namespace autobuild {

// Why a candidate gave wrong output or crashed, as far as there was time to find out.
struct Diagnosis {
  int trial = 0;
  std::string cause;       // The smallest set of flags that causes the failure, or the compiler itself.
  std::string file;        // The one source file that must have those flags for the failure to happen.
  bool sanitized = false;  // Whether a sanitizer build was run.
  std::string undefined_behaviour;  // The sanitizer's first report.
};

// Whether the trial gave wrong output or crashed, and a flag may be to blame. A trial of another variant than
// the baseline's is left out, since the variant is the likelier cause.
bool can_be_diagnosed(const Trial& trial);

// Chooses the failed trial that is most worth explaining, preferring one whose output differs by more than
// rounding. Returns null if no trial can be diagnosed.
const Trial* trial_to_diagnose(const std::vector<Trial>& trials);

// Bisects the trial's flags and then its files, for as long as the executor has time left.
Diagnosis diagnose(const Trial& trial, const PreparedProject& project, const SearchSpace& search_space,
                   LocalExecutor& executor, Observer& observer);

void to_json(Json& json, const Diagnosis& diagnosis);

}  // namespace autobuild
