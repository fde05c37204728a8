#pragma once

// Experiments on the baseline show which parts of its output depend on something other than the computation,
// and so must be masked when outputs are compared.
//
// In each experiment, a preloaded library scripts what the program can learn about its own run. Clocks
// advance by a scripted step whenever they are read, so every time, rate and percentage that is printed is
// repeatable.
//
//   slow     Almost no time passes, and almost no memory is in use.
//   fast     Much time passes, and much memory is in use. The date and the host are those of `slow`.
//   control  The same as `fast`, but on another date and host.
//   mirror   Only for a job with several ranks. Under `slow`, rank 0 takes the least time and rank 1 the
//            most. This is the same with the two exchanged, and with long and short steps exchanged. So a
//            token that names either rank changes, and so does the name of a method that was chosen by timing
//            it.
//
// A token that differs between `fast` and `control` is either the date, the host or a process id, which are
// known and can be recognised, or it is random and so is no timing. A token that changes only under `fast`
// was changed by a time limit, and is a result.

#include <optional>
#include <set>

#include "measure/verify/masks/experiment_state.hpp"
#include "support/files/paths.hpp"
#include "support/text/text.hpp"
#include "support/time.hpp"

namespace autobuild {

enum class Experiment { slow, fast, control, mirror };
inline constexpr int experiments_per_round = 3;

// How far the clocks depart from the truth. A program with a time limit, or one that divides by a time, may
// survive only a small departure.
struct Departure {
  bool gentle = false;
  bool traps_cycle_counter = false;
};

// What the preloaded library noted, over all ranks.
struct ExperimentRecord {
  long clock_readings = 0;  // of the rank with the most
  std::set<std::string> processes;
  int ranks = 0;
};

// The conditions for a program whose run usually takes `run_time` and reads a clock `clock_readings` times.
Conditions conditions_of(Experiment experiment, Departure departure, Seconds run_time, long clock_readings);

// The prefix of a run under these conditions. It empties `folder`, where the run leaves its record.
Words experiment_prefix(const Conditions& conditions, const fs::path& folder, const fs::path& tree);

ExperimentRecord read_experiment_record(const fs::path& folder);

}  // namespace autobuild
