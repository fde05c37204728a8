#include "measure/verify/masks/experiment.hpp"

#include <fmt/core.h>

#include <cstring>

#include "profiler/run/workload.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {

Conditions conditions_of(Experiment experiment, Departure departure, Seconds run_time, long clock_readings) {
  const bool slow = experiment == Experiment::slow || experiment == Experiment::mirror;
  const double real_step = run_time.count() / static_cast<double>(std::max(clock_readings - 1, 1L));
  // A fast step is long enough to show in any timer that is printed to a tenth of a second.
  const double fast_step = std::max(61.7 * std::max(real_step, real_step / run_time.count()), 0.137);
  const double step = departure.gentle ? real_step * (slow ? 0.4 : 3.7) : slow ? 3.1e-6 : fast_step;
  const long memory = departure.gentle ? (slow ? 1500 : 271828) : (slow ? 312 : 3141592);
  return {.step = std::max(static_cast<long>(step * 1e9), 10L),
          .memory_kib = memory,
          .place = experiment == Experiment::control ? 1 : 0,
          .pattern = slow ? 1 : 0,
          .traps_cycle_counter = departure.traps_cycle_counter ? 1 : 0,
          .quickest_rank = !slow || departure.gentle          ? -1
                           : experiment == Experiment::mirror ? 1
                                                              : 0};
}

Words experiment_prefix(const Conditions& conditions, const fs::path& folder, const fs::path& tree) {
  reset_folder(folder);
  const auto& [step, memory, place, pattern, traps, quickest] = conditions;
  Words prefix = shell(fmt::format(R"sh({}=$(mktemp "$0/XXXXXX") exec env "$@")sh", state_variable));
  append(prefix, {folder,
                  fmt::format("{}={} {} {} {} {} {}", conditions_variable, step, memory, place, pattern,
                              traps, quickest),
                  fmt::format("{}={}/", tree_variable, tree.string()),
                  fmt::format("HOSTNAME={}", experiment_hosts.at(place))});
  append(prefix, preloading(companion("experiment.so")));
  return prefix;
}

ExperimentRecord read_experiment_record(const fs::path& folder) {
  ExperimentRecord record;
  for (const fs::path& file : list_folder(folder)) {
    const std::string bytes = read_file(file);
    ExperimentState state;
    if (bytes.size() != sizeof state) continue;
    std::memcpy(&state, bytes.data(), sizeof state);
    ++record.ranks;
    record.clock_readings = std::max(record.clock_readings, state.clock_readings);
    for (const int32_t process : state.processes) {
      if (process > 0) record.processes.insert(std::to_string(process));
    }
  }
  return record;
}

}  // namespace autobuild
