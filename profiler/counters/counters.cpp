#include "profiler/counters/counters.hpp"

#include <fstream>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

constexpr const char* instructions = "PAPI_TOT_INS";

// One rank's file from autobuild-counters: lines of "NAME COUNT", and "passes COUNT".
EventCounts read_rank(const fs::path& file) {
  EventCounts counts;
  std::ifstream stream(file);
  std::string name;
  for (double count = 0; stream >> name >> count;) {
    if (count > 0) counts[name] = count;
  }
  return counts;
}

struct Pass {
  double instructions = 0;
  EventCounts per_instruction;
  int passes = 0;  // How many passes the hardware needs to count all events.
};

Pass read_pass(const fs::path& folder) {
  Pass pass;
  // Ranks on different processors may count different events. Each event is related to the instructions of
  // the ranks that counted it.
  EventCounts instructions_beside;
  for (const fs::path& file : list_folder(folder)) {
    EventCounts rank = read_rank(file);
    if (!rank.contains(instructions)) return {};
    pass.passes = std::max(pass.passes, static_cast<int>(rank["passes"]));
    rank.erase("passes");
    pass.instructions += rank.at(instructions);
    for (const auto& [name, count] : rank) {
      pass.per_instruction[name] += count;
      instructions_beside[name] += rank.at(instructions);
    }
  }
  for (auto& [name, count] : pass.per_instruction) count /= instructions_beside.at(name);
  return pass;
}

}  // namespace

CounterSupport probe_counters(const Workload& workload, const fs::path& scratch) {
  const fs::path folder = fs::absolute(scratch) / "counter-probe";
  const fs::path verdicts = folder / "verdicts";
  reset_folder(folder);
  fs::create_directory(verdicts);
  const Exit exit =
      run_beside(workload, {companion("autobuild-counters"), verdicts, "--probe"}, folder / "log");
  const std::vector<fs::path> ranks = list_folder(verdicts);
  if (!exit.ok()) {
    const std::string said = printable(trim(tail_of(folder / "log", 1)));
    return {.reason = "autobuild-counters " + exit.describe() + (said.empty() ? "" : ": " + said)};
  }
  if (ranks.empty()) return {.reason = "the launcher cannot see the workspace"};
  for (const fs::path& rank : ranks) {
    const std::string verdict = read_file(rank);
    if (trim(verdict) != "works") return {.reason = printable(trim(verdict), 300)};
  }
  return {.works = true};
}

EventCounts count_events(const PrefixedRun& run, const fs::path& scratch, int most_runs) {
  const fs::path folder = fs::absolute(scratch) / "counters";
  EventCounts counts;
  for (int index = 0; index < most_runs; ++index) {
    reset_folder(folder);
    if (!run({companion("autobuild-counters"), folder, std::to_string(index)}).exit.ok()) break;
    const Pass pass = read_pass(folder);
    if (pass.instructions == 0) break;
    // No two runs do quite the same work, so every pass counts instructions and is scaled to the first.
    const double scale = index == 0 ? pass.instructions : counts.at(instructions);
    for (const auto& [name, rate] : pass.per_instruction) counts.emplace(name, rate * scale);
    most_runs = std::min(most_runs, pass.passes);
  }
  return counts;
}

}  // namespace autobuild
