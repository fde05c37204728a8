#pragma once

// Times a run by the moments at which it passed the progress points of a JobPart.

#include "measure/progress/job_part.hpp"
#include "measure/timing/long_confirmation.hpp"

namespace autobuild {

// The sampler's request to follow the part's points, or to stop at the end of the part.
Sampling sampling_for(const JobPart& part, Sampling::Mode mode, double limit = 1e9);

// The process of a run that followed the points, or null if none did.
const SampledProcess* following_process(const std::vector<SampledProcess>& processes, const JobPart& part);

struct PartTime {
  double window_start = 0;  // When this run's window began.
  double whole = 0;         // The time that the whole job would take at this run's speed.
};

// Returns nothing if the process did not reach the end of the part.
std::optional<PartTime> time_of_part(const JobPart& part, const SampledProcess& process);

// How much of the part the process has done, by the marker that got furthest.
double share_done(const JobPart& part, const SampledProcess& process);

// A whole run that took this long, divided into the part's intervals.
WholeRun whole_run_of(const JobPart& part, const SampledProcess& process, double seconds);

}  // namespace autobuild
