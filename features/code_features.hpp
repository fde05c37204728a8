#pragma once

// What a compiler made of a function, as read from its machine code without running it. docs/dataset.md lists
// the features.

#include <map>

#include "support/files/paths.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// By name. A feature that does not apply, such as a loop's in a function without loops, is absent.
using CodeFeatures = std::map<std::string, double>;

// `listings` holds llvm-objdump's text for each copy and part of each function.
std::map<std::string, CodeFeatures> describe_code(const std::map<std::string, Words>& listings,
                                                  const fs::path& scratch);

}  // namespace autobuild
