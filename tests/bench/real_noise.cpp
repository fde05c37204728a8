// real_noise PROGRAM: confirms a program against its own copy 100 times, and counts the gains.

#include <fmt/core.h>

#include "measure/timing/confirmation.hpp"
#include "profiler/run/workload.hpp"
#include "support/files/files.hpp"

using namespace autobuild;

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const TemporaryDirectory folder;
  for (const char* copy : {"0", "1"}) fs::copy_file(argv[1], folder.path() / copy);
  const Measure measure = [&](TrialId id) {
    const RunRecord run = run_workload(
        {{.command = fmt::format("./{}", id), .directory = folder.path()}, {}, folder.path() / "run"});
    return run.exit.ok() ? std::optional(run.time.count()) : std::nullopt;
  };
  constexpr int pairs = 30;
  int gains = 0;
  int covered = 0;
  Vector times;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Confirmation confirmation = confirm(measure, 1, pairs, seed).value();
    gains += confirmation.confirmed ? 1 : 0;
    covered += confirmation.speedup.low <= 1 && confirmation.speedup.high >= 1 ? 1 : 0;
    times.push_back(median(confirmation.baseline_costs));
  }
  fmt::print(
      "a binary against its copy, {} pairs of {}: {} false gains in 100; the 95% interval held 1 in {}\n",
      pairs, format_time(Seconds(median(times))), gains, covered);
}
