#pragma once

#include "cli/summary.hpp"

namespace autobuild {

// Stores what `report` needs of a tuning, in .autobuild/.
void keep_for_report(const fs::path& root, const Summary& summary, const Json& result);

}  // namespace autobuild
