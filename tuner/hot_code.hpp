#pragma once

#include <set>

#include "features/execution_counts.hpp"

namespace autobuild {

// The functions that do all but a thousandth of the work.
std::set<std::string> hot_function_names(const std::vector<HotFunction>& functions);

// A hash of those functions' machine code that does not depend on where they lie. Empty if the binaries lack
// one of them, since it may then have been inlined anywhere.
std::string hot_code_identity(const std::vector<fs::path>& binaries, const std::set<std::string>& names);

}  // namespace autobuild
