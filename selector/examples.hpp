#pragma once

// A dataset as models and their evaluation see it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/measurements.hpp"

namespace autobuild {

// One program on one processor type.
struct Example {
  std::string program;
  Processor processor;
  Features features;
  // What came of trying each configuration: the logarithm of its speed-up, or nothing if it failed.
  std::map<Configuration, std::optional<double>> gains;
  std::string family;
  // The common configurations' gains in each set of runs, and 0 where they failed. Empty without two sets.
  std::map<Configuration, Sets> sets;
};

using Examples = std::vector<Example>;

// A repair such as contract=off is never ranked: it follows a pick whose output was wrong. So the repaired
// measurement becomes the outcome of that pick, and repairs appear in no example.
// Records that rank nothing (fewer than two outcomes, or none timed) are left out.
Examples examples_of(const std::vector<ProgramRecord>& records);

size_t count_programs(const Examples& examples);

size_t count_families(const Examples& examples);

// For each example a number below `folds`. All examples of one family share theirs or, if the families are
// fewer than the folds, all of one program.
std::vector<size_t> assign_folds(const Examples& examples, size_t folds, uint64_t seed);

// What a model should learn, in the order of `gains`. A failure is a little worse than the slowest success.
std::vector<double> targets_of(const Example& example);

}  // namespace autobuild
