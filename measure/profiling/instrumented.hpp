#pragma once

// Builds of the project with one of the LLVM pass plugins, and their runs.

#include "features/locality.hpp"
#include "measure/prepare.hpp"

namespace autobuild {

// Builds into the subject's slot. Returns the reason if that failed.
std::string build_instrumented(const PreparedProject& project, const Subject& subject,
                               // The folder in which an instrumented run leaves its reports.
                               const Words& flags, Seconds deadline);

// Where such a run leaves its reports.
fs::path reports_folder(const PreparedProject& project);

RunRecord run_instrumented(const PreparedProject& project, const Subject& subject, Seconds timeout,
                           Words prefix = {});

}  // namespace autobuild
