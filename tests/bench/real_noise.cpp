// real_noise PROGRAM [ARGUMENTS]: confirms a program against its own copy 100 times, and counts the gains.
// With arguments, which must make it run for over a second and pass progress points, it is confirmed as a
// long job, from interleaved pairs.

#include <fmt/core.h>

#include "measure/progress/part_timing.hpp"
#include "measure/run/interleaver.hpp"
#include "measure/timing/interleaved_confirmation.hpp"
#include "support/files/files.hpp"

using namespace autobuild;

namespace {

using Request = std::function<RunRequest(TrialId, const Sampling&)>;

// It has time for one whole pair and eight pairs of the part, which is the least that a confirmation makes.
Confirmation confirm_as_long_job(const Request& request, const JobPart& part, uint64_t seed) {
  const auto measure = [&](Sampling::Mode mode) -> Measure {
    return {
        [](TrialId) { return Cost(); },
        [&, mode](const TrialIds& pair) {
          const Sampling sampling = sampling_for(part, mode);
          std::vector<Cost> costs;
          for (const RunRecord& run : run_workloads({request(pair[0], sampling), request(pair[1], sampling)},
                                                    std::vector(2, slice_for(0, 0)))) {
            const auto processes = read_sampled_processes(run.samples);
            costs.emplace_back(run.stopped
                                   ? time_of_part(part, *following_process(processes, part)).value().whole
                                   : run.time.count());
          }
          return costs;
        }};
  };
  return confirm_interleaved_job({measure(Sampling::Mode::stop),
                                  measure(Sampling::Mode::follow),
                                  [] { return true; },
                                  {[] { return Seconds(0); }, Seconds(part.stop), Seconds(part.end)}},
                                 1, seed)
      .value();
}

// Prints how far the two copies' whole runs differ, when they follow each other and when they take turns.
void compare_noise(const Request& request) {
  constexpr int pairs = 15;
  std::map<bool, Vector> squares;
  for (int pair = 0; pair < pairs; ++pair) {
    for (const bool in_turns : {false, true}) {
      const std::vector<RunRecord> runs =
          in_turns ? run_workloads({request(0, {}), request(1, {})}, std::vector(2, slice_for(0, 0)))
                   : std::vector{run_workload(request(0, {})), run_workload(request(1, {}))};
      squares[in_turns].push_back(std::pow(std::log(runs[0].time / runs[1].time), 2));
    }
  }
  fmt::print(
      "in {} pairs, the root mean square difference is {:.1f}% one after the other, and {:.1f}% in turns\n",
      pairs, 100 * std::sqrt(mean(squares[false])), 100 * std::sqrt(mean(squares[true])));
  std::fflush(stdout);
}

JobPart part_of(const Request& request) {
  const auto processes =
      read_sampled_processes(run_workload(request(baseline_id, {.mode = Sampling::Mode::survey})).samples);
  const SampledProcess& process = *following_process(processes, {});
  return choose_part(process, std::vector<size_t>(process.samples.size()), Seconds(60)).value();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const TemporaryDirectory folder;
  for (const char* copy : {"0", "1"}) fs::copy_file(argv[1], folder.path() / copy);
  const Request request = [&](TrialId id, Sampling sampling) {
    sampling.tree = fs::canonical(folder.path());
    return RunRequest{{.command = fmt::format("./{} {}", id, shell_join({argv + 2, argv + argc})),
                       .directory = folder.path()},
                      {},
                      folder.path() / fmt::format("run-{}", id),
                      sampling};
  };
  const Measure measure = [&](TrialId id) {
    const RunRecord record = run_workload(request(id, {}));
    return record.exit.ok() ? std::optional(record.time.count()) : std::nullopt;
  };
  const std::optional<JobPart> part = argc > 2 ? std::optional(part_of(request)) : std::nullopt;
  if (part) compare_noise(request);
  int gains = 0;
  int covered = 0;
  Confirmation confirmation;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    confirmation = part ? confirm_as_long_job(request, *part, seed) : confirm(measure, 1, 30, seed).value();
    gains += confirmation.confirmed ? 1 : 0;
    covered += confirmation.speedup.low <= 1 && confirmation.speedup.high >= 1 ? 1 : 0;
  }
  fmt::print(
      "a binary of {} against its copy, {} pairs{}: {} false gains in 100; the 95% interval held 1 in {}\n",
      format_time(Seconds(median(confirmation.baseline_costs))), confirmation.baseline_costs.size(),
      part ? " of its part and one whole pair" : "", gains, covered);
}
