#include "tuner/session.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

ProjectOptions checked(ProjectOptions options) {
  require_run(options.settings);
  return options;
}

}  // namespace

void require_run(const Settings& settings) {
  if (!settings.run.empty()) return;
  throw UsageError(
      "no \"run\" command: give one with --run \"./app input\", or in autobuild.json, which `autobuild init` "
      "writes");
}

Session::Session(ProjectOptions options, Observer& observer, const fs::path& logs)
    : options_(checked(std::move(options))),
      observer_(observer),
      workspace_(options_.root, options_.workspace_base),
      builder_(options_.root, options_.settings, workspace_, options_.jobs),
      turns_(options_.settings.budget, [&observer](const std::string& text) { observer.note(text); }),
      workload_{.command = builder_.relocation().apply(settings().run, "\"run\""),
                .launcher = builder_.relocation().apply(settings().launcher, "\"launcher\""),
                .pin = settings().pin,
                .directory = workspace_.tree(),
                .environment = builder_.environment(),
                .stamp = Workspace::stamp},
      logs_(logs.empty() ? workspace_.folder() / "logs" : logs) {
  fs::create_directories(logs_);
  observer_.step("stage", std::string(name_of(builder_.commands().system)) +
                              " build, in a copy: " + printable(builder_.commands().whole(), 300));
}

BuildResult Session::build_baseline(Seconds timeout) {
  turns_.take(Turns::Work::building);
  fs::remove(log(baseline_slot));
  BuildResult result = builder_.build_baseline(baseline_slot, log(baseline_slot), timeout);
  accounts_.building += result.configuring + result.building;
  return result;
}

std::vector<BuildResult> Session::build(const std::vector<BuildOrder>& orders, Seconds deadline) {
  turns_.take(Turns::Work::building);
  std::vector<BuildResult> results = builder_.build(orders, deadline);
  for (const BuildResult& result : results) accounts_.building += result.configuring + result.building;
  return results;
}

RunResult Session::run(const std::string& slot, Seconds timeout, const Words& prefix,
                       const std::string& command) {
  workspace_.activate(slot);
  workspace_.restore();
  Workload workload = workload_;
  workload.timeout = timeout;
  if (!command.empty()) workload.command = builder_.relocation().apply(command, "the command " + command);
  turns_.take(Turns::Work::timing);
  RunResult result = run_workload(workload, scratch("run"), prefix);
  accounts_.running += workload.launcher.empty() && result.ranks > 0 ? result.time : result.exit.elapsed;
  return result;
}

std::string last_words(const RunResult& run) {
  Words parts{tail_of(run.output, 6), tail_of(run.errors, 10), tail_of(run.launcher_output, 10)};
  std::erase(parts, "");
  return join(parts, "\n");
}

}  // namespace autobuild
