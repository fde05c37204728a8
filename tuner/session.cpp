#include "tuner/session.hpp"

#include "project/availability.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

ProjectOptions checked(ProjectOptions options) {
  examine_declarations(options.settings, options.root);
  require_run(options.settings);
  return options;
}

}  // namespace

void require_run(const Settings& settings) {
  const std::vector<Platform>& platforms = settings.declared.platforms;
  const auto lacking = std::ranges::find(platforms, "", &Platform::run);
  if (!settings.run.empty() || (!platforms.empty() && lacking == platforms.end())) return;
  if (!platforms.empty())
    throw UsageError("autobuild.json: the platform " + printable(lacking->name) + " has no \"run\" command");
  throw UsageError(
      "no \"run\" command: give one with --run \"./app input\", or in autobuild.json, which `autobuild init` "
      "writes");
}

Session::Session(ProjectOptions options, Observer& observer, const fs::path& logs)
    : options_(checked(std::move(options))),
      observer_(observer),
      workspace_(options_.root, options_.workspace_base, options_.purpose),
      builder_(options_.settings, workspace_, options_.jobs, !options_.purpose.empty()),
      turns_(options_.settings.budget, [&observer](const std::string& text) { observer.note(text); }),
      logs_(logs.empty() ? workspace_.folder() / "logs" : logs) {
  fs::create_directories(logs_);
  observer_.step("stage", std::string(name_of(builder_.commands().system)) +
                              " build: " + printable(builder_.commands().whole(), 300));
  for (const Platform& platform : settings().declared.platforms) {
    if (!platform.missing.empty())
      observer_.note("skipping the platform " + printable(platform.name) + ": " + platform.missing);
  }
}

void Session::add_value(const Variant& variant, const std::string& value) {
  Words& values =
      options_.settings.declared.variants.at(&variant - settings().declared.variants.data()).values;
  if (!is_among(value, values)) values.push_back(value);
}

Settings Session::resolved(const Values& values, const std::string& command) const {
  Values all = stand_in_.inputs;
  all.insert(values.begin(), values.end());
  if (stand_in_.run.empty() || !(command.empty() || command == settings().run))
    return resolve(settings(), all, command);
  if (const Platform* platform = platform_of(settings(), all);
      platform != nullptr && !platform->run.empty()) {
    throw UsageError(R"(autobuild.json: "sample" cannot stand in for the "run" of the platform )" +
                     printable(platform->name) + R"(; declare the matrix in "inputs")");
  }
  return resolve(settings(), all, stand_in_.run);
}

Workload Session::workload(const Values& values, const std::string& command) const {
  const Settings resolved = this->resolved(values, command);
  const bool has_ranks = !resolved.launcher.empty();
  return {.command = resolved.run,
          .launcher = resolved.launcher,
          .pin = resolved.pin,
          .directory = workspace_.tree(),
          .environment = resolved.env,
          .stamp = Workspace::stamp,
          .confinement = confinement().prefix(has_ranks ? Role::launcher : Role::run),
          .rank_confinement = has_ranks ? confinement().prefix(Role::rank) : Words()};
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

RunResult Session::run(const Subject& subject, Seconds timeout, const Words& prefix,
                       const std::string& command) {
  workspace_.activate(subject.slot);
  workspace_.restore();
  Workload workload = this->workload(subject.values, command);
  workload.timeout = timeout;
  turns_.take(Turns::Work::timing);
  RunResult result = run_workload(workload, scratch("run"), prefix);
  const Settings resolved = this->resolved(subject.values, command);
  result.command = trim(resolved.launcher + " " + resolved.run);
  accounts_.running += result.waited;
  return result;
}

Exit Session::run_tests(const Subject& subject, Seconds timeout) {
  workspace_.activate(subject.slot);
  workspace_.restore();
  turns_.take(Turns::Work::building);
  const Exit exit =
      builder_.run_in_build(subject.slot, resolved(subject.values).verify.tests, log(subject.slot), timeout);
  accounts_.running += exit.elapsed;
  workspace_.restore();
  return exit;
}

void Session::warm_up(const Subject& subject, Seconds timeout) {
  const Platform* platform = platform_of(settings(), subject.values);
  if (platform == nullptr || !warm_.insert(platform->name).second) return;
  for (int left = platform->warmup; left > 0 && run(subject, timeout).exit.ok();) --left;
}

std::string last_words(const RunResult& run) {
  Words parts{tail_of(run.output, 6), tail_of(run.errors, 10), tail_of(run.launcher_output, 10)};
  std::erase(parts, "");
  return join(parts, "\n");
}

}  // namespace autobuild
