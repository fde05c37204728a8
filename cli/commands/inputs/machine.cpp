#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress.hpp"
#include "profiler/hardware/machine.hpp"
#include "support/error.hpp"
#include "support/text/sizes.hpp"

namespace autobuild {
namespace {

struct MachineArguments {
  bool json = false;
  std::optional<std::string> budget;
  WorkspaceArguments workspace;
};

std::string nanoseconds(double time) {
  return time < 999.5    ? fmt::format("{:.3g} ns", time)
         : time < 999500 ? fmt::format("{:.3g} µs", time / 1e3)
                         : format_time(Seconds(time / 1e9));
}

void print_machine(const Machine& machine) {
  fmt::print("\n{} ({}), with {} threads and {}\n\n", printable(machine.processor.model_name),
             machine.processor.type(), machine.threads, format_size(machine.memory_bytes));
  const auto row = [](const auto&... cells) { return fmt::format("{:<8}{:>9}{:>11}{:>11}{:>12}", cells...); };
  Words memory{row("", "tried", "latency", "gather", "streaming")};
  for (const MemoryCosts& level : machine.levels)
    memory.push_back(row(level.name, format_size(level.bytes), nanoseconds(level.latency_ns),
                         nanoseconds(level.gather_ns), fmt::format("{:.3g} GB/s", level.stream_gbs)));
  memory.push_back(
      fmt::format("all threads together stream {:.4g} GB/s from memory", machine.all_threads_gbs));
  print_section("Memory", memory);
  print_section("Cores",
                {fmt::format("an operation {}, a mispredicted branch {}, a page fault {}",
                             nanoseconds(machine.operation_ns), nanoseconds(machine.misprediction_ns),
                             nanoseconds(machine.page_fault_ns)),
                 fmt::format("an atomic {}, or {} if contended; a barrier {}", nanoseconds(machine.atomic_ns),
                             nanoseconds(machine.contended_atomic_ns), nanoseconds(machine.barrier_ns))});
  const DiskCosts& disk = machine.disk;
  print_section("Disk", {fmt::format("reads {:.3g} GB/s cold and {:.3g} GB/s cached; one page at random {}",
                                     disk.cold_gbs, disk.cached_gbs, nanoseconds(disk.seek_ns)),
                         fmt::format("writes {:.3g} GB/s, or {:.3g} GB/s to the cache", disk.write_gbs,
                                     disk.cached_write_gbs)});
  for (const DeviceCosts& device : machine.devices) {
    print_section(device.kind == "cuda" ? "CUDA" : "OpenCL",
                  {printable(device.name),
                   fmt::format("a launch {}, transfers {:.3g} GB/s, its memory {:.4g} GB/s",
                               nanoseconds(device.launch_ns), device.transfer_gbs, device.memory_gbs)});
  }
  print_section("Notes", machine.notes);
  print_section("Stored", {machine_file(machine.processor.type())});
}

int machine_command(const MachineArguments& arguments) {
  const std::optional<Seconds> budget =
      arguments.budget ? parse_duration(*arguments.budget) : usual_machine_budget;
  if (!budget)
    throw UsageError("--budget must be a duration such as 20s, not \"" + printable(*arguments.budget) + "\"");
  const fs::path folder = arguments.workspace.base();
  fs::create_directories(folder);
  auto progress = std::make_unique<Progress>();
  progress->activity("measuring; keep the machine quiet");
  const Machine machine = measure_machine(*budget, folder);
  progress.reset();
  arguments.json ? print_document(machine) : print_machine(machine);
  return 0;
}

}  // namespace

void add_machine_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("machine", "Measure this machine's memory, cores, disk and devices",
                 "--json > this-machine.json", machine_command);
  command.add_option("--budget", arguments.budget, "About how long to take (default: 20s)")
      ->type_name("TIME");
  command
      .add_option("--workspace", arguments.workspace.folder,
                  "A folder on the disk to measure (default: the cache folder)")
      ->type_name("DIR");
}

}  // namespace autobuild
