#pragma once

// Whether a gain that was once confirmed is still there. The burden of proof is the other way round from a
// tuning's: the lock stands until the runs show that its gain has gone.

#include "tuner/measurement/confirmation.hpp"

namespace autobuild {

// Whether the pairs confirm no gain, and rule out one anywhere near `locked`.
bool gain_is_gone(const Confirmation& now, const Speedup& locked);

// Runs pairs in growing batches, until the gain is confirmed or gone, or time is up. Stopping on what the
// runs show is paid for by a stricter test. Nothing if the locked build failed.
std::optional<Confirmation> retest_gain(const Measure& measure, Entrant locked_build, const Speedup& locked,
                                        uint64_t seed, const std::function<bool(int pairs)>& has_time_for);

}  // namespace autobuild
