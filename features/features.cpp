#include "features/features.hpp"

#include <algorithm>
#include <array>

namespace autobuild {
namespace {

using enum Source;

// Datasets and models store features by name, so a feature whose definition changes needs a new name.
// "log_" is log2(1 + x), which is finite at zero.
constexpr auto schema = std::to_array<FeatureSpec>({
    {"build.cxx_share", build, "share of the source files in C++"},
    {"build.fortran_share", build, "share of the source files in Fortran"},
    {"build.log_units", build, "source files"},
    {"build.level", build, "the project's own -O level"},
    {"build.sets_target", build, "the project passes -march"},
    {"build.uses_lto", build, "the project uses link-time optimisation"},
    {"build.uses_openmp", build, "the project uses OpenMP"},
    {"build.uses_clang", build, "the project builds with Clang or Flang"},

    {"kernel.busy_processors", kernel, "CPU time over wall time"},
    {"kernel.system_share", kernel, "share of the CPU time in the kernel"},
    {"kernel.log_peak_mib", kernel, "peak memory in MiB"},
    {"kernel.log_faults_per_ms", kernel, "page faults per millisecond"},
    {"kernel.log_waits_per_ms", kernel, "voluntary context switches per millisecond"},
    {"kernel.log_io_blocks_per_ms", kernel, "blocks read and written per millisecond"},

    {"counters.accesses_per_instruction", counters, "memory accesses per instruction"},
    {"counters.loads_per_instruction", counters, "loads per instruction"},
    {"counters.stores_per_instruction", counters, "stores per instruction"},
    {"counters.branches_per_instruction", counters, "branches per instruction"},
    {"counters.l1_misses_per_access", counters, "first-level data misses per access"},
    {"counters.log_l1_misses", counters, "first-level data misses per 1,000 instructions"},
    {"counters.instructions_per_ns", counters, "instructions per nanosecond of CPU time"},
    {"counters.instructions_per_cycle", counters, "instructions per cycle"},
    {"counters.mispredictions_per_branch", counters, "mispredictions per branch"},
    {"counters.log_l2_misses", counters, "second-level misses per 1,000 instructions"},
    {"counters.log_l3_misses", counters, "third-level misses per 1,000 instructions"},
    {"counters.log_tlb_misses", counters, "data TLB misses per 1,000 instructions"},
    {"counters.flops_per_instruction", counters, "floating-point operations per instruction"},
    {"counters.llvm_instruction_ratio", counters, "LLVM's instructions per machine instruction"},
    {"counters.llvm_load_ratio", counters, "LLVM's loads per machine load"},
    {"counters.llvm_branch_ratio", counters, "LLVM's branches per machine branch"},

    {"llvm.load_share", llvm, "loads per instruction"},
    {"llvm.store_share", llvm, "stores per instruction"},
    {"llvm.branch_share", llvm, "conditional branches per instruction"},
    {"llvm.select_share", llvm, "choices without a branch per instruction"},
    {"llvm.integer_share", llvm, "integer operations per instruction"},
    {"llvm.float_share", llvm, "floating-point operations per instruction"},
    {"llvm.log_divides", llvm, "divisions and square roots per 1,000 instructions"},
    {"llvm.log_switches", llvm, "switches and computed jumps per 1,000 instructions"},
    {"llvm.log_calls", llvm, "calls per 1,000 instructions"},
    {"llvm.log_indirect_calls", llvm, "calls through pointers per 1,000 instructions"},
    {"llvm.log_recursive_calls", llvm, "calls of a function to itself per 1,000 instructions"},
    {"llvm.log_cross_file_calls", llvm, "calls to other source files per 1,000 instructions"},
    {"llvm.log_library_calls", llvm, "calls to libraries per 1,000 instructions"},
    {"llvm.log_math_calls", llvm, "calls to the maths library per 1,000 instructions"},
    {"llvm.log_allocations", llvm, "allocations per 1,000 instructions"},
    {"llvm.branch_bias", llvm, "share of branches that go their usual way"},
    {"llvm.loop_depth", llvm, "mean loop depth"},
    {"llvm.innermost_share", llvm, "share executed in innermost loops"},
    {"llvm.log_trip_count", llvm, "typical trip count of innermost loops"},
    {"llvm.log_loop_size", llvm, "instructions per trip of innermost loops"},
    {"llvm.vectorisable_share", llvm, "share executed in vectorisable loops"},
    {"llvm.float_reduction_share", llvm, "share that vectorises only if arithmetic is reordered"},
    {"llvm.scalar_call_share", llvm, "share in loops that a call keeps from vectorising"},
    {"llvm.scalar_control_share", llvm,
     "share in loops that a switch or an unknown end keeps from vectorising"},
    {"llvm.scalar_recurrence_share", llvm, "share in loops that a carried value keeps from vectorising"},
    {"llvm.scalar_memory_share", llvm, "share in loops whose accesses may depend on each other"},
    {"llvm.regular_nest_share", llvm, "share in counted, nested loops with strides and no calls"},
    {"llvm.short_loop_share", llvm, "share in loops that are known to make at most 32 trips"},
    {"llvm.narrow_share", llvm, "share of accesses in loops that move one or two bytes"},
    {"llvm.crosswise_share", llvm, "share of accesses in loops that are consecutive only in an outer loop"},
    {"llvm.unit_stride_share", llvm, "share of accesses in loops that are consecutive"},
    {"llvm.strided_share", llvm, "share of accesses in loops with another stride"},
    {"llvm.irregular_share", llvm, "share of accesses in loops with no stride"},
    {"llvm.hottest_function_share", llvm, "share executed in the hottest function"},
    {"llvm.hottest_file_share", llvm, "share executed in the hottest source file"},
    {"llvm.log_hot_code", llvm, "instructions that make up 90% of the run"},
    {"llvm.instructions_per_ns", llvm, "instructions per nanosecond that the project's own build takes"},
    {"llvm.slowdown", llvm, "CPU time of the counting build over that of the project's own"},

    {"samples.library_share", samples, "share of the CPU time in code that the project does not build"},
    {"samples.loop_ipc", samples, "instructions per cycle that llvm-mca expects of the hot loops"},
    {"samples.loop_wait_share", samples, "share of those cycles lost to chains of dependent instructions"},
    {"samples.loop_vector_share", samples, "share of the hot loops' instructions that work on vectors"},

    {"locality.log_misses_32k", locality, "misses per 1,000 accesses in a cache of 32 KiB"},
    {"locality.log_misses_1m", locality, "misses per 1,000 accesses in a cache of 1 MiB"},
    {"locality.log_misses_32m", locality, "misses per 1,000 accesses in a cache of 32 MiB"},
    {"locality.scattered_share", locality, "share of the misses in 32 KiB that no prefetcher can follow"},
    {"locality.log_footprint_kib", locality, "memory touched, in KiB"},

    {"machine.memory_latency_ns", machine, "a load from memory that waits for the one before"},
    {"machine.memory_gbs", machine, "one thread's bandwidth to memory"},
    {"machine.gather_over_stream", machine, "a random read from memory, over a consecutive one"},
    {"machine.operation_ns", machine, "an arithmetic operation"},
    {"machine.misprediction_ns", machine, "a mispredicted branch"},
    {"machine.page_fault_ns", machine, "a page fault"},
});

}  // namespace

std::string_view name_of(Source source) {
  constexpr std::array<std::string_view, 7> names{"build",   "kernel",   "counters", "llvm",
                                                  "samples", "locality", "machine"};
  return names.at(static_cast<size_t>(source));
}

std::span<const FeatureSpec> feature_schema() { return schema; }

const FeatureSpec* find_feature(std::string_view name) {
  const auto found = std::ranges::find(schema, name, &FeatureSpec::name);
  return found != schema.end() ? &*found : nullptr;
}

}  // namespace autobuild
