#include "profiler/hardware/cores.hpp"

#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {

std::vector<ProcessorSet> usable_cores() {
  // hwloc's plugins look for devices, slowly.
  const Command listing{.argv = {companion("autobuild-cores")},
                        .environment = {{"HWLOC_PLUGINS_PATH", "/dev/null"}}};
  std::vector<ProcessorSet> cores;
  for (const std::string& line : split(capture_apart(listing).output, "\n")) {
    ProcessorSet& core = cores.emplace_back();
    for (const std::string& number : split(line)) core.push_back(std::stoi(number));
  }
  return cores;
}

std::vector<ProcessorSet> divide_cores(const std::vector<ProcessorSet>& cores, size_t count) {
  std::vector<ProcessorSet> parts(count);
  for (size_t index = 0; index < cores.size(); ++index)
    std::ranges::copy(cores[index], std::back_inserter(parts[index * count / cores.size()]));
  return parts;
}

}  // namespace autobuild
