#pragma once

#include "cli/summaries/summary.hpp"
#include "cli/summaries/tune_verdict.hpp"

namespace autobuild {

Summary tune_summary(const TuneResult& result);

// Lines that `check` shows too.
std::string measured_line(const Confirmation& confirmation, const Settings& settings);
std::string verified_line(const Coverage& coverage);

}  // namespace autobuild
