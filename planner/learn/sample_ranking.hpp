#pragma once

#include <functional>

#include "planner/domain.hpp"
#include "profiler/hardware/processor.hpp"

namespace autobuild {

// Times variants on that fraction of a matrix, and scales their timings up to the whole.
using MeasureSample = std::function<Probe(double fraction, const std::vector<size_t>& variants)>;

// Ranks the variants on a sample. If the best two are close, it times those two again on a larger one. That
// is twice as large, or large enough to overflow each of the processor's caches that the whole overflows, but
// at most half of the whole. A sample in a nearer cache hides what padding and extra passes cost.
Probe rank_on_samples(const MeasureSample& measure, const std::vector<size_t>& variants, double fraction,
                      double nonzeros, const Processor& processor);

}  // namespace autobuild
