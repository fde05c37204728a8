// autobuild-machine host SECONDS FOLDER
// autobuild-machine opencl|cuda SECONDS
//
// Prints what it measured as JSON.

#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "profiler/hardware/probes/probes.hpp"
#include "support/parallel.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

Json probe(const Words& arguments) {
  const Seconds time(std::stod(arguments.at(1)));
  if (arguments[0] != "host") return arguments[0] == "cuda" ? probe_cuda(time) : probe_opencl(time);
  Machine machine{.processor = this_processor(),
                  .threads = static_cast<double>(usable_processors()),
                  .memory_bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  probe_disk(machine, 0.2 * time, arguments.at(2));
  probe_memory(machine, 0.65 * time);
  probe_cores(machine, 0.15 * time);
  return machine;
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  try {
    std::cout << autobuild::dump_json(autobuild::probe({argv + 1, argv + argc})) << '\n' << std::flush;
    std::_Exit(std::cout ? 0 : 1);  // This skips the drivers' cleanup, since the process is ending anyway.
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
