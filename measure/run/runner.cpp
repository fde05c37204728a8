#include "measure/run/runner.hpp"

#include <fmt/core.h>

#include "support/error.hpp"

namespace autobuild {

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

Workload Runner::workload(const Subject& subject) const {
  const Settings resolved = settings_for(subject);
  const bool has_ranks = !resolved.launcher.empty();
  return {.command = resolved.run,
          .launcher = resolved.launcher,
          .pin = resolved.pin,
          .directory = workspace_.tree(),
          .environment = resolved.env,
          .stamp = Workspace::stamp,
          .confinement = confinement_.prefix(has_ranks ? Role::launcher : Role::run),
          .rank_confinement = has_ranks ? confinement_.prefix(Role::rank) : Words()};
}

RunRecord Runner::run(const Subject& subject, Seconds timeout, const Words& prefix) {
  RunRequest request{workload(subject), prefix, workspace_.scratch("run")};
  request.workload.timeout = timeout;
  workspace_.activate(subject.slot);
  workspace_.restore();
  machine_.take(MachineLock::Work::timing);
  RunRecord record = run_workload(request);
  record.files = workspace_.written_files();
  time_spent_ += record.waited;
  return record;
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
