#pragma once

// A trial of a long job runs only the first part of it, up to a progress point: the nth call to a function,
// which every build of the program makes at the same stage of its work. This file chooses that part from one
// surveyed run of the baseline.
//
// The part begins with the job's set-up, which is counted once. The rest of the part is its window. The
// window is made long enough that its hot functions are those of the rest of the job, whose time it then
// stands for.

#include <optional>

#include "profiler/pc_sampler/pc_samples.hpp"
#include "support/numeric/statistics.hpp"
#include "support/time.hpp"

namespace autobuild {

// A function whose calls show the job's progress. The passages are the baseline's.
struct Marker {
  uint64_t total = 0;
  // Its points at the two ends of the window. There is no stop if it is not called there.
  Passage start;
  std::optional<Passage> stop;
  std::vector<Passage> waypoints;  // At most one in each interval of the whole job.
};

// Its times are the baseline's, in seconds since the process that does the work began.
struct JobPart {
  long rank = 0;
  double start = 0;  // of the window
  double stop = 0;
  double end = 0;          // of the process
  double outside = 0;      // The time that the run takes before and after that process.
  double cpu_seconds = 0;  // up to the stop
  // The share of the rest of the job's time that the window spends in the same functions.
  double resemblance = 0;
  size_t intervals = 0;  // A whole run is timed in this many equal intervals.
  std::map<std::string, Marker> markers;

  bool can_stop() const;
  // Forgets each marker that this whole run did not call as often as the baseline did.
  void keep_markers_of(const SampledProcess& whole_run);
};

// `functions` numbers the function of each of the process's samples. Returns nothing if no part of less than
// two fifths of the job resembles the rest and ends at a progress point.
std::optional<JobPart> choose_part(const SampledProcess& survey, const std::vector<size_t>& functions,
                                   Seconds budget);

}  // namespace autobuild
