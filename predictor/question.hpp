#pragma once

#include "project/settings/settings.hpp"

namespace autobuild {

// What `predict` is asked.
struct SizeQuestion {
  Values input;  // every input's value
  // The name of the input that is the size. It is empty if the size is that of a matrix.
  std::string size_input;
  double size = 0;  // That input's value.
  bool size_given = false;
  double threads = 0;  // If 0, the settings decide the number of threads.
  // The variant that sets the number of threads. It is empty if OMP_NUM_THREADS does.
  std::string threads_variant;
  std::vector<Values> variants;
};

// From NAME=VALUE for inputs, variants and "threads". Throws UsageError.
SizeQuestion parse_question(const Words& assignments, const Settings& settings, const fs::path& root);

}  // namespace autobuild
