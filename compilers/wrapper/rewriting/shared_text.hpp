#pragma once

// Objects from GCC and Clang can be linked together, as both follow the platform's ABI. That is not enough if
// a header gives each compiler other declarations, or if the code uses something on which the two disagree.
// This file looks for both in what `-E -fdirectives-only` makes of a source.

#include <string>
#include <string_view>

namespace autobuild {

// Returns why the source must not be compiled by the second compiler while the rest of the program is
// compiled by the first, or nothing if it may be.
std::string obstacle_to_mixing(std::string_view first_output, std::string_view second_output,
                               bool has_openmp = true);

}  // namespace autobuild
