#pragma once

// Decides how many trials of a serial or narrow job can run at once on this machine, and on which cores. A
// place is a set of neighbouring cores, on which one worker builds and runs.

#include "support/parallel.hpp"
#include "tuner/parallel/worker.hpp"

namespace autobuild {

struct Places {
  std::vector<ProcessorSet> cores;  // It is empty if the trials run one at a time.
  double build_slowdown = 1;        // How many times as long a build may take on one of them.
};

// Gives the slowdown of the baseline when it runs on so many places at once, or nothing if it then fails.
using SlowdownTest = std::function<std::optional<double>(size_t places)>;

// Halves `most` until neighbours slow each other too little to change the order of clearly different builds.
// Further tests are made only while `has_time` holds.
size_t undisturbed_places(size_t most, const SlowdownTest& test, const std::function<bool()>& has_time);

// If the user has `asked` for a number, it is only lowered to what can run correctly.
Places choose_places(const SearchSetup& setup, std::optional<int> asked, Observer& observer);

}  // namespace autobuild
