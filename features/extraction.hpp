#pragma once

// Turns each source's measurements into the features of features.cpp. To add a feature, add its row there and
// set its value here.

#include <map>

#include "compilers/language.hpp"
#include "features/execution_counts.hpp"
#include "features/features.hpp"
#include "features/hot_loops.hpp"
#include "features/locality.hpp"
#include "profiler/counters/counters.hpp"
#include "profiler/hardware/machine.hpp"

namespace autobuild {

// How the project builds itself. Gains are measured against that build, so this says how much is left to
// gain.
struct BuildSummary {
  std::map<Language, int> units;  // compiled source files
  int level = 0;                  // the usual -O level, 0 to 3
  bool sets_target = false;       // passes -march
  bool uses_lto = false;
  bool uses_openmp = false;
  Family family = Family::gcc;
};

void add_build_features(Features& features, const BuildSummary& build);
void add_kernel_features(Features& features, const RunRecord& run);
// `cpu_time` is that of a plain run.
void add_counter_features(Features& features, const EventCounts& counts, Seconds cpu_time, bool simulated);
void add_llvm_features(Features& features, const ExecutionCounts& counts);
// The features that compare Clang's instrumented build with the project's own. Call this after the two
// functions above.
void add_contrast_features(Features& features, const ExecutionCounts& counts, Seconds cpu_time,
                           Seconds counted_cpu_time);
void add_sample_features(Features& features, double library_share, const std::vector<HotLoop>& loops);
void add_locality_features(Features& features, const Locality& locality);
// Replaces any machine features that are already set.
void set_machine_features(Features& features, const std::optional<Machine>& machine);

}  // namespace autobuild
