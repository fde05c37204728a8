#pragma once

// The confirmation of a long job whose runs can be interleaved. As in long_confirmation.hpp, a gain must pass
// the usual test on pairs of the job's first part, and must hold for the whole job.
//
// The whole job is timed in one or a few interleaved pairs. So few cannot show their own noise. The pairs of
// the part show it instead, and overstate it, since a longer pair averages over more turns.

#include "measure/timing/long_confirmation.hpp"

namespace autobuild {

struct InterleavedJob {
  Measure run_part;
  Measure run_whole;
  // Asked after the first whole pair: whether `run_part` can time the finalist.
  std::function<bool()> has_part;
  ConfirmationTime time;
};

// Returns nothing if the finalist failed.
std::optional<Confirmation> confirm_interleaved_job(const InterleavedJob& job, TrialId finalist,
                                                    uint64_t seed);

}  // namespace autobuild
