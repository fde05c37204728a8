#pragma once

// The result of `tune` as JSON, for --json and the report.

#include "tuner/tune_result.hpp"

namespace autobuild {

Json tune_document(const TuneResult& result);

// The figures of one build's whole runs, as the user knows them: seconds, or their own metric.
Vector figures_of(const Confirmation& confirmation, bool of_baseline, const Settings& settings);

// The share of the program's basic blocks that the workload ran.
double reached_share(const CodeReach& reach);

}  // namespace autobuild
