// autobuild-run REQUEST RECORD
//
// Carries out the run that the first file asks for, and writes its record to the second.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "profiler/run/run_files.hpp"
#include "support/files/files.hpp"

int main(int argc, char** argv) try {
  using namespace autobuild;
  if (argc != 3) return 2;
  write_atomically(argv[2], dump_json(run_workload(read_json(argv[1]).get<RunRequest>())));
} catch (const std::exception& error) {
  fmt::print(stderr, "autobuild-run: {}\n", error.what());
  return 1;
}
