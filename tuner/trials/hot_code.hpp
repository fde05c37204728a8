#pragma once

#include <set>

#include "features/execution_counts.hpp"

namespace autobuild {

// The functions in which the program spends 99.9% of its time.
std::set<std::string> hot_function_names(const std::vector<HotFunction>& functions);

// A hash of the machine code of those functions that does not depend on their addresses. Two builds with the
// same hash need not both be timed. The hash is empty if the binaries lack one of the functions, since it may
// have been inlined anywhere.
std::string hot_code_identity(const std::vector<fs::path>& binaries, const std::set<std::string>& names);

}  // namespace autobuild
