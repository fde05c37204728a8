#pragma once

// What a compiler's vectoriser says that it did to each function, and what it failed to do.

#include "features/code_features.hpp"

namespace autobuild {

// The features of each function that has remarks, by its source name. `file` is GCC's dump of its vectoriser,
// or LLVM's optimisation record. A loop counts once, however many copies of it the compiler has made.
std::map<std::string, CodeFeatures> read_remarks(const fs::path& file);

}  // namespace autobuild
