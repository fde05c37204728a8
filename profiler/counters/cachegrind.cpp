#include <fstream>
#include <sstream>

#include "profiler/counters/counters.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

// Cachegrind's mispredictions are left out: its predictor is decades behind the hardware's.
const std::map<std::string, std::string> preset_of{
    {"Ir", "PAPI_TOT_INS"}, {"Dr", "PAPI_LD_INS"},   {"Dw", "PAPI_SR_INS"},  {"Bc", "PAPI_BR_INS"},
    {"Bi", "PAPI_BR_INS"},  {"D1mr", "PAPI_L1_DCM"}, {"D1mw", "PAPI_L1_DCM"}};

// A process's file names its columns on an "events:" line, and totals them on a "summary:" line.
void add_process(const fs::path& file, EventCounts& counts) {
  std::ifstream stream(file);
  Words columns;
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("events:")) columns = split(line.substr(line.find(':') + 1));
    if (!line.starts_with("summary:")) continue;
    std::istringstream totals(line.substr(line.find(':') + 1));
    for (const std::string& column : columns) {
      double total = 0;
      if (totals >> total && total > 0 && preset_of.contains(column)) counts[preset_of.at(column)] += total;
    }
  }
}

}  // namespace

EventCounts simulate_events(const PrefixedRun& run, const fs::path& scratch) {
  const std::optional<fs::path> valgrind = find_program("valgrind");
  if (!valgrind) return {};
  const fs::path folder = fs::absolute(scratch) / "cachegrind";
  reset_folder(folder);
  const std::string stem = replace_all(folder, "%", "%%") + "/%p";
  // The caches are fixed, so that a program's features do not depend on where they were collected.
  const RunRecord result =
      run({*valgrind, "--tool=cachegrind", "--trace-children=yes", "--vgdb=no", "--cache-sim=yes",
           "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
           "--cachegrind-out-file=" + stem + ".out", "--log-file=" + stem + ".log"});
  if (!result.exit.ok()) return {};
  EventCounts counts;
  for (const fs::path& file : list_folder(folder)) {
    if (file.extension() == ".out") add_process(file, counts);
  }
  return counts;
}

}  // namespace autobuild
