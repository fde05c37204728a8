#include "features/extraction.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>

namespace autobuild {
namespace {

// An unknown value is NaN, like 0 / 0, so it passes through the arithmetic and `set` leaves the feature out.
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

void set(Features& features, const std::string& name, double value, bool simulated = false) {
  if (find_feature(name) == nullptr) throw std::logic_error(name + " is not in the feature schema");
  if (!std::isfinite(value)) return;
  features.values[name] = value;
  if (simulated) {
    features.simulated.insert(name);
  } else {
    features.simulated.erase(name);
  }
}

double log_of(double value) { return std::log2(1 + value); }

double value_or(const std::map<std::string, double>& values, const std::string& name, double otherwise) {
  const auto found = values.find(name);
  return found != values.end() ? found->second : otherwise;
}

void add_heat_features(Features& features, const std::vector<HotFunction>& functions) {
  if (functions.empty()) return;
  std::map<std::string, double> files;
  double hottest_file = 0;
  for (const HotFunction& function : functions) {
    hottest_file = std::max(hottest_file, files[function.file] += function.share);
  }
  set(features, "llvm.hottest_function_share", functions.front().share);
  set(features, "llvm.hottest_file_share", std::min(hottest_file, 1.0));
}

}  // namespace

void add_build_features(Features& features, const BuildSummary& build) {
  double units = 0;
  for (const auto& [language, count] : build.units) units += count;
  const auto share = [&](Language language) {
    return (build.units.contains(language) ? build.units.at(language) : 0) / units;
  };
  set(features, "build.cxx_share", share(Language::cxx));
  set(features, "build.fortran_share", share(Language::fortran));
  set(features, "build.log_units", units > 0 ? log_of(units) : unknown);
  set(features, "build.level", build.level);
  set(features, "build.sets_target", build.sets_target);
  set(features, "build.uses_lto", build.uses_lto);
  set(features, "build.uses_openmp", build.uses_openmp);
  set(features, "build.uses_clang", build.family == Family::clang);
}

void add_kernel_features(Features& features, const RunRecord& run) {
  if (run.ranks == 0) return;
  const ResourceUsage& usage = run.usage;
  const Seconds cpu_time = usage.cpu_time();
  const auto log_per_ms = [&](long count) {
    return log_of(static_cast<double>(count) / (1000 * cpu_time.count()));
  };
  set(features, "kernel.busy_processors", cpu_time / run.time);
  set(features, "kernel.system_share", usage.system / cpu_time);
  set(features, "kernel.log_peak_mib", log_of(static_cast<double>(usage.peak_kib) / 1024));
  set(features, "kernel.log_faults_per_ms", log_per_ms(usage.minor_faults + usage.major_faults));
  // Involuntary switches describe the machine's load, not the program.
  set(features, "kernel.log_waits_per_ms", log_per_ms(usage.voluntary_switches));
  set(features, "kernel.log_io_blocks_per_ms", log_per_ms(usage.blocks_read + usage.blocks_written));
}

void add_counter_features(Features& features, const EventCounts& counts, Seconds cpu_time, bool simulated) {
  const auto count = [&](const std::string& event) {
    const double value = value_or(counts, "PAPI_" + event, unknown);
    return value > 0 ? value : unknown;
  };
  const auto add = [&](const std::string& name, double value) { set(features, name, value, simulated); };
  const double instructions = count("TOT_INS");
  const auto log_per_thousand = [&](const std::string& event) {
    return log_of(1000 * count(event) / instructions);
  };
  double accesses = count("LD_INS") + count("SR_INS");
  if (std::isnan(accesses)) accesses = count("L1_DCA");
  // Intel counts each precision apart, and one that the program does not use is absent.
  double flops = value_or(counts, "PAPI_DP_OPS", 0) + value_or(counts, "PAPI_SP_OPS", 0);
  if (flops <= 0) flops = count("FP_OPS");

  add("counters.accesses_per_instruction", accesses / instructions);
  add("counters.loads_per_instruction", count("LD_INS") / instructions);
  add("counters.stores_per_instruction", count("SR_INS") / instructions);
  add("counters.branches_per_instruction", count("BR_INS") / instructions);
  add("counters.l1_misses_per_access", count("L1_DCM") / accesses);
  add("counters.log_l1_misses", log_per_thousand("L1_DCM"));
  add("counters.instructions_per_ns", instructions / (1e9 * cpu_time.count()));
  add("counters.instructions_per_cycle", instructions / count("TOT_CYC"));
  add("counters.mispredictions_per_branch", count("BR_MSP") / count("BR_INS"));
  add("counters.log_l2_misses", log_per_thousand("L2_DCM"));
  add("counters.log_l3_misses", log_per_thousand("L3_TCM"));
  add("counters.log_tlb_misses", log_per_thousand("TLB_DM"));
  add("counters.flops_per_instruction", flops / instructions);
}

void add_llvm_features(Features& features, const ExecutionCounts& counts) {
  // The plugin sees everything that it instruments, so here a missing total is a true zero.
  const auto total = [&](const std::string& name) { return value_or(counts.totals, name, 0); };
  const double instructions = total("instructions");
  if (instructions <= 0) return;

  for (const std::string kind : {"load", "store", "branch", "integer", "float", "innermost", "vectorisable",
                                 "float_reduction", "scalar_call", "scalar_control", "scalar_recurrence",
                                 "scalar_memory", "regular_nest", "short_loop", "select"}) {
    set(features, "llvm." + kind + "_share", total(kind) / instructions);
  }
  for (const std::string kind : {"divides", "switches", "calls", "indirect_calls", "cross_file_calls",
                                 "recursive_calls", "library_calls", "math_calls", "allocations"}) {
    set(features, "llvm.log_" + kind, log_of(1000 * total(kind) / instructions));
  }
  const double loop_accesses =
      total("invariant") + total("unit_stride") + total("strided") + total("irregular");
  for (const std::string kind : {"unit_stride", "strided", "irregular", "crosswise", "narrow"}) {
    set(features, "llvm." + kind + "_share", total(kind) / loop_accesses);
  }
  set(features, "llvm.branch_bias", total("usual_way") / total("followed_branches"));
  set(features, "llvm.loop_depth", total("depth") / instructions);
  set(features, "llvm.log_trip_count", total("log_trips") / total("with_trip_count"));
  set(features, "llvm.log_loop_size", log_of(total("innermost") / total("trips")));
  set(features, "llvm.log_hot_code", log_of(total("hot_code")));
  add_heat_features(features, counts.functions);
}

void add_contrast_features(Features& features, const ExecutionCounts& counts, Seconds cpu_time,
                           Seconds counted_cpu_time) {
  const auto per_ns = [&](const std::string& name) {
    return value_or(counts.totals, name, unknown) / (1e9 * cpu_time.count());
  };
  set(features, "llvm.instructions_per_ns", per_ns("instructions"));
  set(features, "llvm.slowdown", counted_cpu_time / cpu_time);

  const auto counted = [&](const std::string& name) {
    return value_or(features.values, "counters." + name, unknown);
  };
  const auto add = [&](const std::string& name, double ratio) {
    set(features, name, ratio / counted("instructions_per_ns"),
        features.simulated.contains("counters.instructions_per_ns"));
  };
  add("counters.llvm_instruction_ratio", per_ns("instructions"));
  add("counters.llvm_load_ratio", per_ns("load") / counted("loads_per_instruction"));
  add("counters.llvm_branch_ratio", per_ns("branch") / counted("branches_per_instruction"));
}

void add_sample_features(Features& features, double library_share, const std::vector<HotLoop>& loops) {
  const auto weighted_mean = [&](auto value) {
    double sum = 0;
    double hits = 0;
    for (const HotLoop& loop : loops) {
      sum += loop.hits * value(loop);
      hits += loop.hits;
    }
    return sum / hits;
  };
  set(features, "samples.library_share", library_share);
  set(features, "samples.loop_ipc", weighted_mean([](const HotLoop& loop) {
        return static_cast<double>(loop.instructions.size()) / loop.cycles;
      }));
  set(features, "samples.loop_wait_share",
      weighted_mean([](const HotLoop& loop) { return std::max(1 - loop.least_cycles / loop.cycles, 0.0); }));
  set(features, "samples.loop_vector_share",
      weighted_mean([](const HotLoop& loop) { return loop.vector_share(); }));
}

void add_locality_features(Features& features, const Locality& locality) {
  for (const auto& [name, bytes] : {std::pair("32k", 0x1p15), {"1m", 0x1p20}, {"32m", 0x1p25}})
    set(features, std::string("locality.log_misses_") + name, log_of(1000 * locality.miss_ratio(bytes)));
  const Reuses misses = locality.misses(0x1p15);
  set(features, "locality.scattered_share", 1 - misses.streaming / misses.count());
  set(features, "locality.log_footprint_kib", log_of(locality.footprint() / 1024));
}

void set_machine_features(Features& features, const std::optional<Machine>& machine) {
  std::erase_if(features.values, [](const auto& each) { return each.first.starts_with("machine."); });
  if (!machine) return;
  const MemoryCosts& memory = machine->curve.back();
  set(features, "machine.memory_latency_ns", memory.latency_ns);
  set(features, "machine.memory_gbs", memory.stream_gbs);
  set(features, "machine.gather_over_stream", memory.gather_ns * memory.stream_gbs / 8);
  set(features, "machine.operation_ns", machine->operation_ns);
  set(features, "machine.misprediction_ns", machine->misprediction_ns);
  set(features, "machine.page_fault_ns", machine->page_fault_ns);
}

}  // namespace autobuild
