#pragma once

// Builds of the project with one of the LLVM pass plugins, and their runs.

#include "features/locality.hpp"
#include "measure/profiling/hot_sources.hpp"

namespace autobuild {

// Builds into the subject's slot. Returns the reason if that failed. If `hot` is given, only those sources
// are instrumented, provided that this saves time.
std::string build_instrumented(const PreparedProject& project, const Subject& subject, const Words& flags,
                               Seconds deadline, const HotSources& hot = {});

// The folder in which an instrumented run leaves its reports.
fs::path reports_folder(const PreparedProject& project);

// Runs the part of the job if the project has one, and otherwise the whole job.
RunRecord run_instrumented(const PreparedProject& project, const Subject& subject, Seconds timeout,
                           Words prefix = {});

}  // namespace autobuild
