#include "features/costs.hpp"

#include <cmath>

namespace autobuild {

MissCosts price_misses(const std::vector<Reuses>& reuses, const Machine& machine) {
  const MemoryCosts& hit = machine.curve.front();
  MissCosts costs;
  for (const Reuses& each : reuses) {
    const double distance = (each.low + each.high) / 2;
    const MemoryCosts there = machine.at(distance);
    costs.streamed += 1e-9 * each.streaming * std::max(64 / there.stream_gbs - 64 / hit.stream_gbs, 0.0);
    costs.chased += 1e-9 * each.chained * std::max(there.latency_ns - hit.latency_ns, 0.0);
    // A random read returns to a line after any fraction of its working set. So the cost at one reuse
    // distance is the slope of the total cost over the size of the working set.
    const auto total = [&](double share) { return share * machine.at(share * distance).gather_ns; };
    costs.gathered +=
        1e-9 * each.scattered * std::max((total(1.25) - total(0.75)) / 0.5 - hit.gather_ns, 0.0);
  }
  return costs;
}

double price_files(double bytes_read, double bytes_written, const Machine& machine) {
  return 1e-9 * (bytes_read / machine.disk.cached_gbs + bytes_written / machine.disk.cached_write_gbs);
}

// A barrier is assumed to be implemented as a tree.
double price_synchronisation(double atomics, double barriers, double threads, const Machine& machine) {
  const double depth = std::log2(threads) / std::log2(std::max(machine.threads, 2.0));
  return 1e-9 * (atomics * machine.atomic_ns / threads + barriers * machine.barrier_ns * depth);
}

Bound bound_of(const RunRecord& run, const Locality& locality, const Machine& machine) {
  const ResourceUsage& usage = run.usage;
  double wall = run.time.count();
  const double busy = std::max(usage.cpu_time().count() / wall, 1.0);
  // Time spent waiting for a processor that another program holds does not count.
  const auto chosen_waits = static_cast<double>(usage.voluntary_switches + 1);
  const double idle = std::max(wall - usage.cpu_time().count(), 0.0) * chosen_waits /
                      (chosen_waits + static_cast<double>(usage.involuntary_switches));
  wall = std::min(wall, usage.cpu_time().count() + idle);
  const double on_disk = 512e-9 * (static_cast<double>(usage.blocks_read) / machine.disk.cold_gbs +
                                   static_cast<double>(usage.blocks_written) / machine.disk.write_gbs);
  // Small reads and writes cost far more than their bytes, and all of it is time in the kernel.
  const double faults = std::min(1e-9 * static_cast<double>(usage.minor_faults) * machine.page_fault_ns,
                                 usage.cpu_time().count());
  const double files =
      price_files(static_cast<double>(usage.bytes_read), static_cast<double>(usage.bytes_written), machine);
  const double in_kernel = std::max(usage.system.count() - faults, 0.0);
  const bool kernel_waits = usage.voluntary_switches > usage.file_calls;
  const bool disk_waits = on_disk > idle / 10;
  const MissCosts misses = price_misses(locality.reuses, machine);
  std::map<std::string, double> seconds{
      {"bandwidth", (misses.streamed + faults) / busy},
      {"latency", (misses.gathered + misses.chased) / busy},
      {"synchronisation",
       price_synchronisation(locality.atomics, locality.barriers, std::ceil(busy - 0.2), machine) +
           (kernel_waits ? in_kernel / busy : 0) + (disk_waits ? 0 : idle)},
      {"io", std::max(files, kernel_waits ? 0 : in_kernel) / busy + (disk_waits ? idle : 0)}};
  double explained = 0;
  for (const auto& [name, part] : seconds) explained += part;
  // The machine's price is for scattered loads that overlap fully, and branches that wait for them prevent
  // that. So they may cost twice as much if the instructions leave room for it, and up to ten times more if
  // even slow instructions cannot explain the time.
  const double least_compute =
      locality.accesses > 0 ? 1e-9 * locality.instructions * machine.operation_ns / busy : wall;
  const double waiting =
      std::max(std::clamp(wall - explained - least_compute, 0.0, misses.gathered / busy),
               std::clamp(wall - explained - 4 * least_compute, 0.0, 10 * misses.gathered / busy));
  seconds["latency"] += waiting;
  seconds["compute"] = std::max(wall - explained - waiting, 0.0);
  Bound bound{std::ranges::max_element(seconds, {}, [](const auto& each) { return each.second; })->first, {}};
  for (const auto& [name, part] : seconds) bound.shares[name] = part / std::max(wall, explained);
  return bound;
}

}  // namespace autobuild
