#pragma once

#include "tuner/diagnosis.hpp"

namespace autobuild {

struct Replay {
  Trial trial;
  fs::path tree;
  fs::path log;
  std::optional<Diagnosis> diagnosis;
  std::string prefix;  // shell text that runs the command after it where the trial ran
};

// Builds and runs one trial of the last tuning again, under that tuning's settings, and leaves its tree
// in the workspace to be looked at. With `explain`, a wrong output or a crash is diagnosed.
Replay replay(ProjectOptions options, int number, bool explain, Observer& observer);

}  // namespace autobuild
