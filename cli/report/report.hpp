#pragma once

#include "cli/summaries/summary.hpp"

namespace autobuild {

// Stores what `report` needs of a tuning, in .autobuild/.
void keep_for_report(const fs::path& root, const Summary& summary, const Json& result);

// The HTML page about the current folder's last tuning and plan, and about this machine.
std::string report_page();

}  // namespace autobuild
