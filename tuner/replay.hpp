#pragma once

#include "tuner/trials/bisect_failure.hpp"

namespace autobuild {

struct Replay {
  Trial trial;
  fs::path tree;
  fs::path log;
  std::optional<Diagnosis> diagnosis;
  std::string prefix;  // Shell text that runs the command after it in the same confinement as the trial.
};

// Builds and runs one trial of the last tuning again, under that tuning's settings, and leaves its files in
// the workspace for inspection. With `explain`, a wrong output or a crash is diagnosed.
Replay replay(ProjectOptions options, int number, bool explain, Observer& observer);

}  // namespace autobuild
