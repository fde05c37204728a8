#pragma once

// Tests whether a gain that was once confirmed is still there. The burden of proof is the reverse of a
// tuning's: the lock stands until the runs show that its gain has gone.

#include "measure/timing/confirmation.hpp"

namespace autobuild {

// Whether the pairs fail to confirm a gain, and also rule out a gain anywhere near `locked`.
bool gain_is_gone(const Confirmation& now, const Speedup& locked);

// Runs pairs in growing batches, until the gain is confirmed or gone, or time is up. Looking at the results
// between batches is paid for by a stricter test. Returns nothing if the locked build failed.
std::optional<Confirmation> retest_gain(const Measure& measure, TrialId locked_build, const Speedup& locked,
                                        uint64_t seed, const std::function<bool(int pairs)>& has_time_for);

}  // namespace autobuild
