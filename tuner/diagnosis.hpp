#pragma once

#include "tuner/workshop.hpp"

namespace autobuild {

// Why a candidate gave wrong output or crashed, as far as the time sufficed to find out.
struct Diagnosis {
  int trial = 0;
  std::string cause;                // the fewest flags that do it, or the compiler itself
  std::string file;                 // the one source that must have them for it to happen
  bool sanitized = false;           // a sanitizer build was run
  std::string undefined_behaviour;  // its first report
};

// Whether it misbehaved, and a flag may be to blame. With another variant than the baseline's, that is
// likelier.
bool can_be_diagnosed(const Trial& trial);

// The trial most worth explaining: one that differs by more than rounding, if there is any. Null if none
// failed so.
const Trial* trial_to_diagnose(const std::vector<Trial>& trials);

// Builds and runs variants of the trial for as long as the workshop has time left.
Diagnosis diagnose(const Trial& trial, const PreparedProject& project, const Toolbox& toolbox, Workshop& workshop,
                   Observer& observer);

void to_json(Json& json, const Diagnosis& diagnosis);

}  // namespace autobuild
