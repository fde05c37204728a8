#pragma once

// The steps with which prepare() finds a part of the job that trials can run in place of the whole.

#include "measure/prepare.hpp"

namespace autobuild {

// Makes the baseline's first run under the sampler, and keeps its PC samples. If the job is long enough, it
// also chooses a part. Returns the run if it can serve as the baseline's first run. A short one is made
// again, since the survey of its functions would be a large share of its time.
std::optional<RunRecord> survey_baseline(PreparedProject& project, Seconds limit, Seconds budget);

// Drops the markers whose calls followed the clock in the experiments, and tries the part on the baseline.
// The project is left without a part if that fails.
void test_part(PreparedProject& project, Observer& observer);

// Makes trials run whole, for this reason.
void drop_part(PreparedProject& project, std::string why);

}  // namespace autobuild
