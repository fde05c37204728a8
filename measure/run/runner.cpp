#include "measure/run/runner.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

// A program that was never started says nothing of its build, so this must not count as its crash.
void require_started(const RunRecord& run) {
  if (run.left_in_queue)
    throw Failure(
        fmt::format("the launcher started nothing in {}, which is at least the whole budget\n  $ {}\n{}",
                    format_time(run.exit.elapsed), run.command, last_words(run)));
  if (run.ranks == 0 && run.exit.status == confinement_failed)
    throw Failure("a run could not be started\n" + last_words(run));
}

std::string on_own_nodes(const std::string& launcher) {
  const std::string nodes = variable(own_nodes_variable);
  return nodes.empty() || !contains(launcher, "srun")
             ? launcher
             : fmt::format("{} --overlap --nodes={} --nodelist={}", launcher, split(nodes, ",").size(),
                           shell_quote(nodes));
}

}  // namespace

Settings Runner::settings_for(const Subject& subject) const {
  const auto& [slot, values, command, stand_in] = subject;
  Values all = stand_in.inputs;
  all.insert(values.begin(), values.end());
  if (stand_in.run.empty() || !(command.empty() || command == settings_.run))
    return resolve(settings_, all, command);
  if (const Platform* platform = platform_of(settings_, all); platform != nullptr && !platform->run.empty()) {
    throw UsageError(R"(autobuild.json: "sample" cannot stand in for the "run" of the platform )" +
                     printable(platform->name) + R"(; declare the matrix in "inputs")");
  }
  return resolve(settings_, all, stand_in.run);
}

Workload Runner::workload_in(const Subject& subject, const fs::path& layer) const {
  const Settings resolved = settings_for(subject);
  const bool has_ranks = !resolved.launcher.empty();
  return {.command = resolved.run,
          .launcher = on_own_nodes(resolved.launcher),
          .pin = resolved.pin,
          .directory = in_layer(layer, workspace_.project()),
          .environment = resolved.env,
          .stamp = Workspace::stamp,
          .confinement = confinement_.prefix(has_ranks ? Role::launcher : Role::run, layer),
          .rank_confinement = has_ranks ? confinement_.prefix(Role::rank, layer) : Words(),
          .queue_limit = settings_.budget};
}

RunRecord Runner::run(const Subject& subject, Seconds timeout, const Words& prefix,
                      const Sampling& sampling) {
  RunRequest request{workload(subject), prefix, workspace_.scratch("run"), sampling};
  request.sampling.tree = confinement_.policy().directory;
  request.workload.timeout = timeout;
  workspace_.activate(subject.slot);
  workspace_.restore();
  machine_.take(MachineLock::Work::timing);
  RunRecord record = run_workload(request);
  require_started(record);
  record.files = workspace_.written_files();
  time_spent_ += record.waited;
  return record;
}

void Runner::run_together(const std::vector<RunOrder>& orders, const std::vector<Seconds>& slices,
                          const std::function<void(size_t, const RunRecord&)>& use) {
  std::vector<RunRequest> requests;
  for (const auto& [subject, timeout, prefix, sampling] : orders) {
    workspace_.activate(subject.slot);
    workspace_.restore();
    RunRequest& request = requests.emplace_back(
        RunRequest{workload_in(subject, workspace_.parked(subject.slot)), prefix,
                   workspace_.scratch("run") / std::to_string(requests.size()), sampling});
    request.sampling.tree = confinement_.policy().directory;
    request.workload.timeout = timeout;
  }
  workspace_.park();
  machine_.take(MachineLock::Work::timing);
  const Seconds start = now();
  std::vector<RunRecord> records = run_workloads(requests, slices);
  time_spent_ += now() - start;
  for (size_t index = 0; index < orders.size(); ++index) {
    require_started(records[index]);
    workspace_.activate(orders[index].subject.slot);
    records[index].files = workspace_.written_files();
    use(index, records[index]);
  }
}

size_t Runner::copies_that_can_coexist(const RunRecord& run) const {
  // Another build may need more memory, and the peak is that of the largest process alone.
  constexpr double memory_margin = 2;
  // A launcher's ranks may be on other nodes, and a platform may have a device.
  if (!confinement_.has_views() || !settings_.writable.empty() || !settings_.launcher.empty() ||
      !settings_.declared.platforms.empty())
    return 1;
  const double bytes = memory_margin * 1024 * static_cast<double>(std::max(run.usage.peak_kib, 1L));
  return std::max<size_t>(static_cast<size_t>(usable_memory() / bytes), 1);
}

void Runner::warm_up(const Subject& subject, Seconds timeout) {
  const Platform* platform = platform_of(settings_, subject.values);
  if (platform == nullptr || !warm_platforms_.insert(platform->name).second) return;
  for (int left = platform->warmup; left > 0 && run(subject, timeout).exit.ok();) --left;
}

void report_failed_baseline(const Runner& runner, const Subject& subject, const RunRecord& run,
                            const Words& binaries) {
  runner.workspace().require_space();
  constexpr int not_found = 127;
  const std::string advice = run.exit.status == not_found && !binaries.empty()
                                 ? "\nThe build made: " + printable(join(binaries, ", "))
                                 : runner.confinement().advice(last_words(run));
  const bool sampled = runner.settings().sample && !subject.stand_in.empty();
  throw Failure(fmt::format("the project's own run {}{}\n  $ {}\n{}{}", run.exit.describe(),
                            sampled ? " on the sample; another --sample or --sampler may suit it" : "",
                            run.command, last_words(run), advice));
}

}  // namespace autobuild
