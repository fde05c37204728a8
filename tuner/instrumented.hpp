#pragma once

// Builds of the project with one of the LLVM pass plugins, and their runs.

#include "features/locality.hpp"
#include "tuner/baseline.hpp"

namespace autobuild {

// Into the subject's slot. Gives the reason if it could not.
std::string build_instrumented(Session& session, const Baseline& baseline, const Subject& subject,
                               const Words& flags, Seconds deadline);

// Where such a run leaves its reports.
fs::path reports_folder(const Session& session);

RunResult run_instrumented(Session& session, const Subject& subject, Seconds timeout, Words prefix = {});

}  // namespace autobuild
