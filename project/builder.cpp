#include "project/builder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "project/binary_identity.hpp"
#include "project/staging.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/locations.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr const char* source_slot = "source";

Environment relocated_environment(const Environment& given, const Relocation& relocation) {
  Environment result;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    if (matches_any(name, "PWD OLDPWD _ HOME TMPDIR XDG_*")) continue;
    const std::string value = relocation.apply(variable(name), "the variable " + name);
    if (value != variable(name)) result[name] = value;
  }
  for (const auto& [name, value] : given) result[name] = relocation.apply(value, "\"env\"");
  return result;
}

Environment build_environment(Environment environment) {
  // __DATE__ and __TIME__ would make every binary, and perhaps its output, differ from every other.
  if (variable("SOURCE_DATE_EPOCH", environment).empty()) environment["SOURCE_DATE_EPOCH"] = "1700000000";
  return environment;
}

// A command of the user's that is parallel by itself would take too much of the machine twice over.
int lanes_for(const Settings& settings, int jobs) {
  static const Pattern parallel(R"((^|\s)(-j|--jobs|--parallel|-P|ninja|meson))");
  return jobs > 1 && !parallel.found_in(settings.build) && can_build_side_by_side() ? jobs : 1;
}

Seconds run_step(Command command, Seconds deadline, BuildResult& result) {
  command.timeout = std::min(*command.timeout, deadline - now());
  const Exit exit = run(command);
  result.timed_out = exit.timed_out;
  result.failure = exit.ok() ? "" : exit.describe();
  return std::max(exit.elapsed, Seconds(1e-6));
}

}  // namespace

void use_toolchain(Recipe& recipe, const Toolchain& toolchain) {
  recipe.bolt = toolchain.bolt;
  recipe.huge_heap = companion("huge-heap.o");
  recipe.family = toolchain.family;
  for (const Language language : all_languages) {
    if (toolchain.compiles(language)) recipe.compilers[language] = toolchain.compiler(language);
  }
}

Builder::Builder(const fs::path& root, const Settings& settings, Workspace& workspace, int jobs)
    : workspace_(workspace),
      jobs_(jobs),
      commands_(detect_build(root, settings)),
      relocation_(root, workspace.tree()),
      environment_(relocated_environment(settings.env, relocation_)),
      overrides_(build_environment(environment_)),
      lanes_(lanes_for(settings, jobs)) {
  stage_tree(relocation_, workspace.parked(source_slot), settings.data,
             {workspace.folder(), cache_home(), data_home()});
}

Command Builder::command_for(const Job& job, const std::string& text) {
  const fs::path recipe_file = job.recipe.record.parent_path() / "recipe";
  write_file(recipe_file, pack(job.recipe));
  write_file(job.recipe.record, "");
  const std::string redirected = overrides_.redirect(relocation_.apply(text, "the command " + text));
  Environment environment = wrapper_environment(overrides_, job.toolchain, recipe_file);
  environment["CMAKE_BUILD_PARALLEL_LEVEL"] = std::to_string(job.compilers);
  return {.argv = {"/bin/sh", "-c", R"(printf '$ %s\n' "$1"; exec /bin/sh -c "$2")", "sh", text, redirected},
          .directory = workspace_.tree(),
          .environment = environment,
          .output = job.log,
          .timeout = job.timeout};
}

void Builder::configure(Job& job) {
  job.origin = commands_.configure.empty()
                   ? source_slot
                   : "configured-" + (job.toolchain != nullptr ? job.toolchain->name() : "own");
  if (commands_.configure.empty() || workspace_.holds(job.origin)) return;
  BuildResult& result = job.result;
  result.command = commands_.configure;
  if (!commands_.initial_cache.empty()) {
    write_file(workspace_.folder() / "options.cmake",
               relocation_.apply(commands_.initial_cache, "CMakeCache.txt"));
    result.command += " -C ../options.cmake";
  }
  Job probing = job;
  probing.recipe.configuring = true;
  workspace_.fork(source_slot, job.origin);
  result.configuring = run_step(command_for(probing, result.command), job.deadline, result);
  result.configure_failed = !result.failure.empty();
  if (result.configure_failed) workspace_.discard(job.origin);
}

// The slot whose objects leave the least to compile, if any will do.
void Builder::start_from_relative(Job& job) {
  std::erase_if(built_,
                [&](const auto& each) { return each.first == job.slot || !workspace_.holds(each.first); });
  std::string relative;
  for (const auto& [slot, built] : built_) {
    const auto sources = rebuilds_in_part_ ? affected_sources(built.recipe, job.recipe) : std::nullopt;
    if (!sources || (job.stale && job.stale->sources.size() <= sources->size())) continue;
    job.stale = {*sources, built.links};
    relative = slot;
  }
  if (job.stale) {
    workspace_.fork(relative, job.slot);
    if (make_stale(*job.stale, workspace_.tree(), workspace_.parked(job.origin))) return;
    job.stale.reset();
  }
  workspace_.fork(job.origin, job.slot);
}

void Builder::compile(const std::vector<Job*>& jobs) {
  const size_t lanes = std::min<size_t>(lanes_, jobs.size());
  const bool counts_jobs =
      (commands_.plain_make && !serial_) ||
      (commands_.system == BuildSystem::meson && commands_.build.starts_with("meson compile"));
  std::vector<Command> commands;
  for (Job* job : jobs) {
    if (job->toolchain == nullptr) overrides_.add_makefile(workspace_.tree());
    job->compilers = jobs_ / static_cast<int>(lanes);
    job->result.command =
        commands_.build + (counts_jobs && jobs_ > 1 ? fmt::format(" -j{}", job->compilers) : "");
    Command& command = commands.emplace_back(command_for(*job, job->result.command));
    if (lanes > 1) command.argv = workspace_.in_view_of(job->slot, command.argv);
  }
  const Seconds start = now();
  for_each_index(jobs.size(), lanes, [&](size_t index) {
    Job& job = *jobs[index];
    if (lanes == 1) workspace_.activate(job.slot);
    job.result.building = run_step(commands[index], job.deadline, job.result);
  });
  Seconds total{};
  for (const Job* job : jobs) total += job->result.building;
  const double share = (now() - start) / total;
  for (Job* job : jobs) {
    job->result.lasted = job->result.building;
    job->result.building *= share;
    if (job->result.failure.empty()) review(*job);
  }
}

void Builder::review(Job& job) {
  workspace_.activate(job.slot);
  job.steps = parse_steps(read_file(job.recipe.record));
  const Words probes = mark_hidden_probes(job.steps, workspace_.tree());
  std::string& failure = job.result.failure;
  failure = failed_step(job.steps, workspace_.tree());
  if (failure.empty() && !job.stale) failure = skipped_step(job.steps, baseline_, workspace_.tree());
  if (failure.empty() && job.stale && !was_remade(*job.stale, job.steps))
    failure = "did not make again what was stale";
  if (job.toolchain != nullptr || !failure.empty()) return;
  baseline_ = job.steps;
  conventions_ = conventions_of(units_of(job.steps));
  conventions_.probes = probes;
}

void Builder::compile_afresh(Job& job) {
  const Seconds wasted = job.result.building;
  job.stale.reset();
  workspace_.fork(job.origin, job.slot);
  compile({&job});
  job.result.building += wasted;
}

void Builder::finish(Job& job) {
  BuildResult& result = job.result;
  const auto deserves_retry = [&] {
    return !result.failure.empty() && !result.configure_failed && !result.timed_out;
  };
  if (job.stale && deserves_retry()) {
    compile_afresh(job);
    rebuilds_in_part_ = rebuilds_in_part_ && !result.failure.empty();
  }
  if (commands_.plain_make && job.compilers > 1 && contains(result.command, " -j") && deserves_retry()) {
    // Many a Makefile lacks a dependency, above all on a Fortran module, and builds only in order.
    const bool was_serial = std::exchange(serial_, true);
    compile_afresh(job);
    serial_ = was_serial || result.failure.empty();
  }
  if (!result.failure.empty()) {
    workspace_.require_space();
    if (contains(tail_of(job.log, 100), "No space left on device")) {
      throw Failure("the build ran out of disk space\n" + tail_of(job.log, 5));
    }
    return;
  }
  Hasher identity;
  workspace_.activate(job.slot);
  for (const std::string& path : workspace_.seal()) {
    if (const auto binary = binary_identity(workspace_.tree() / path)) {
      identity.add_field(path).add_field(*binary);
      result.binaries.push_back("./" + path);
    }
  }
  result.identity = identity.digest();
  result.partial = job.stale.has_value();
  if (result.binaries.empty())
    result.failure = "compiled, but left no new executable or shared library in the project";
  if (job.toolchain != nullptr && result.failure.empty())
    built_[job.slot] = {job.recipe, links_of(job.steps)};
}

std::vector<BuildResult> Builder::build(const std::vector<BuildOrder>& orders, Seconds deadline) {
  std::vector<Job> jobs;
  jobs.reserve(orders.size());
  std::vector<Job*> ready;
  for (const BuildOrder& order : orders) {
    Job& job = jobs.emplace_back(Job{order, deadline});
    if (job.toolchain != nullptr) use_toolchain(job.recipe, *job.toolchain);
    job.recipe.conventions = order.conventions.value_or(conventions_);
    job.recipe.root = workspace_.tree();
    job.recipe.off_limits = relocation_.root();
    job.recipe.record = workspace_.folder() / "jobs" / std::to_string(jobs.size()) / "record";
    fs::create_directories(job.log.parent_path());
    configure(job);
    if (job.result.configure_failed) continue;
    start_from_relative(job);
    ready.push_back(&job);
  }
  if (!ready.empty()) compile(ready);
  std::vector<BuildResult> results;
  for (Job& job : jobs) {
    finish(job);
    results.push_back(job.result);
  }
  return results;
}

BuildResult Builder::build_baseline(const std::string& slot, const fs::path& log, Seconds timeout) {
  BuildResult result = build({{slot, nullptr, {}, log, timeout}}, now() + 3 * timeout).front();
  baseline_binaries_ = result.binaries;
  if (result.failure.empty() || result.timed_out) return result;
  std::string advice;
  if (contains(result.failure, "no compilation")) {
    advice =
        "\nThe build must call GCC, Clang or Flang by name, or through CC, CXX or FC, and not by an absolute "
        "path.";
  } else if (contains(tail_of(log), "../") && contains(tail_of(log), "No ")) {
    advice =
        "\nOnly this folder is copied. If the build needs files above it, run autobuild from there, with "
        "--build.";
  }
  throw Failure(fmt::format("the project's own build {}\n  $ {}\n{}{}", result.failure, result.command,
                            tail_of(log), advice));
}

}  // namespace autobuild
