#pragma once

// What things cost on a machine, as `autobuild machine` measured it. Times are in nanoseconds, and rates in
// gigabytes a second, which is bytes a nanosecond.

#include <optional>

#include "profiler/hardware/processor.hpp"
#include "support/time.hpp"

namespace autobuild {

// One thread, on a working set of one size.
struct MemoryCosts {
  std::string name;  // "L2" or "node 0"; empty on the curve
  double bytes = 0;
  double latency_ns = 0;  // The time of a load that depends on the one before.
  double gather_ns = 0;   // The time of an independent load from a random address.
  double stream_gbs = 0;
};

struct DeviceCosts {
  std::string kind;  // "opencl" or "cuda"
  std::string name;
  double launch_ns = 0;
  double transfer_gbs = 0;
  double memory_gbs = 0;
};

struct DiskCosts {
  double cold_gbs = 0;
  double cached_gbs = 0;
  double seek_ns = 0;  // a cold read of one page at a random place
  double write_gbs = 0;
  double cached_write_gbs = 0;
};

struct Machine {
  Processor processor;
  double threads = 1;
  double memory_bytes = 0;
  std::vector<MemoryCosts> levels;  // the caches, then the NUMA nodes
  std::vector<MemoryCosts> curve;   // by growing size
  double all_threads_gbs = 0;
  double operation_ns = 0;  // in a mix of integer and floating-point work
  double atomic_ns = 0;
  double contended_atomic_ns = 0;
  double barrier_ns = 0;  // among all threads
  double misprediction_ns = 0;
  double page_fault_ns = 0;
  DiskCosts disk;
  std::vector<DeviceCosts> devices;
  std::vector<std::string> notes;

  // Interpolates between the curve's points, and is constant beyond them.
  MemoryCosts at(double bytes) const;
};

void to_json(Json& json, const Machine& machine);
void from_json(const Json& json, Machine& machine);
void to_json(Json& json, const DeviceCosts& device);

// Measures this machine and stores the result. The disk is the one that holds `folder`.
Machine measure_machine(Seconds budget, const fs::path& folder);
inline constexpr Seconds usual_machine_budget(20);

fs::path machine_file(const std::string& processor_type);

// Throws UsageError if it is damaged.
Machine read_machine(const fs::path& file);

// Nothing if that processor type was never measured.
std::optional<Machine> stored_machine(const std::string& processor_type);

}  // namespace autobuild
