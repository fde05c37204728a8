#pragma once

#include "project/settings.hpp"

namespace autobuild {

// What `predict` is asked.
struct SizeQuestion {
  Values input;            // every input's value
  std::string size_input;  // the number that is the size; empty if a matrix is
  double size = 0;         // of that number
  bool size_given = false;
  double threads = 0;           // 0: as the settings have it
  std::string threads_variant;  // the one that sets them; empty if OMP_NUM_THREADS does
  std::vector<Values> variants;
};

// From NAME=VALUE for inputs, variants and "threads". Throws UsageError.
SizeQuestion parse_question(const Words& assignments, const Settings& settings);

}  // namespace autobuild
