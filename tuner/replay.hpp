#pragma once

#include "tuner/session.hpp"

namespace autobuild {

struct Replay {
  Trial trial;
  fs::path tree;
  fs::path log;
};

// Builds and runs one trial of the last tuning again, under that tuning's settings, and leaves its tree
// in the workspace to be looked at.
Replay replay(ProjectOptions options, int number, Observer& observer);

}  // namespace autobuild
