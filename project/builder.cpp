#include "project/builder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "project/binary_identity.hpp"
#include "project/staging.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/locations.hpp"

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

Environment build_environment(Environment environment, int jobs) {
  environment["CMAKE_BUILD_PARALLEL_LEVEL"] = std::to_string(jobs);
  // __DATE__ and __TIME__ would make every binary, and perhaps its output, differ from every other.
  if (variable("SOURCE_DATE_EPOCH", environment).empty()) environment["SOURCE_DATE_EPOCH"] = "1700000000";
  return environment;
}

}  // namespace

void use_toolchain(Recipe& recipe, const Toolchain& toolchain) {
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
      overrides_(build_environment(environment_, jobs)) {
  stage_tree(relocation_, workspace.parked(source_slot), settings.data,
             {workspace.folder(), cache_home(), data_home()});
}

Seconds Builder::run_step(const Job& job, const std::string& command, BuildResult& result) {
  const fs::path recipe_file = workspace_.folder() / "recipe";
  const std::string text = overrides_.redirect(relocation_.apply(command, "the command " + command));
  write_file(recipe_file, pack(job.recipe));
  write_file(job.recipe.record, "");
  const Exit exit =
      run({.argv = {"/bin/sh", "-c", R"(printf '$ %s\n' "$1"; exec /bin/sh -c "$2")", "sh", command, text},
           .directory = workspace_.tree(),
           .environment = wrapper_environment(overrides_, job.toolchain, recipe_file),
           .output = job.log,
           .timeout = job.timeout});
  result.command = command;
  result.timed_out = exit.timed_out;
  result.failure = exit.ok() ? "" : exit.describe();
  return exit.elapsed;
}

std::string Builder::configured_slot(const Job& job, BuildResult& result) {
  if (commands_.configure.empty()) return source_slot;
  std::string slot = "configured-" + (job.toolchain != nullptr ? job.toolchain->name() : "own");
  if (workspace_.holds(slot)) return slot;
  std::string command = commands_.configure;
  if (!commands_.initial_cache.empty()) {
    const fs::path script = workspace_.folder() / "options.cmake";
    write_file(script, relocation_.apply(commands_.initial_cache, "CMakeCache.txt"));
    command += " -C ../options.cmake";
  }
  Job probing = job;
  probing.recipe.configuring = true;
  workspace_.fork(source_slot, slot);
  result.configuring = run_step(probing, command, result);
  result.configure_failed = !result.failure.empty();
  if (result.configure_failed) workspace_.discard(slot);
  return slot;
}

// What the exit status does not tell: make can exit 0 after a failed compilation, or skip one.
std::string Builder::fault_in(const std::vector<BuildStep>& steps) const {
  const auto shown = [&](const fs::path& file) {
    return printable(file.lexically_proximate(workspace_.tree()).string());
  };
  std::map<fs::path, const BuildStep*> last_attempts;
  std::set<fs::path> compiled;
  for (const BuildStep& step : steps) {
    if (!step.probe) last_attempts[step.output] = &step;
    compiled.insert(step.source);
  }
  for (const auto& [output, step] : last_attempts) {
    if (step->failed)
      return fmt::format("exited with status 0, but the compiler failed to make {}", shown(output));
  }
  if (units_of(steps).empty()) return "ran, but no compilation was seen";
  for (const BuildStep& unit : units_of(baseline_)) {
    if (!compiled.contains(unit.source) && !last_attempts.contains(unit.output) && fs::exists(unit.output)) {
      return fmt::format("kept an old {} instead of compiling {}", shown(unit.output), shown(unit.source));
    }
  }
  return "";
}

void Builder::compile(const Job& job, const std::string& origin, bool parallel, BuildResult& result) {
  workspace_.fork(origin, job.slot);
  if (job.toolchain == nullptr) overrides_.add_makefile(workspace_.tree());
  const bool counts_jobs =
      parallel || (commands_.system == BuildSystem::meson && commands_.build.starts_with("meson compile"));
  result.building = run_step(job, commands_.build + (counts_jobs ? fmt::format(" -j{}", jobs_) : ""), result);
  if (!result.failure.empty()) return;
  std::vector<BuildStep> steps = parse_steps(read_file(job.recipe.record));
  const Words probes = mark_hidden_probes(steps, workspace_.tree());
  result.failure = fault_in(steps);
  if (job.toolchain != nullptr || !result.failure.empty()) return;
  baseline_ = steps;
  conventions_ = conventions_of(units_of(steps));
  conventions_.probes = probes;
}

BuildResult Builder::carry_out(Job job) {
  job.recipe.conventions = conventions_;
  job.recipe.root = workspace_.tree();
  job.recipe.off_limits = relocation_.root();
  job.recipe.record = workspace_.folder() / "record";
  fs::create_directories(job.log.parent_path());
  BuildResult result;
  const std::string origin = configured_slot(job, result);
  const bool parallel = commands_.plain_make && !serial_ && jobs_ > 1;
  if (result.failure.empty()) compile(job, origin, parallel, result);
  if (parallel && !result.failure.empty() && !result.configure_failed && !result.timed_out) {
    // Many a Makefile lacks a dependency, above all on a Fortran module, and builds only in order.
    compile(job, origin, false, result);
    serial_ = result.failure.empty();
  }
  if (!result.failure.empty()) {
    workspace_.require_space();
    if (contains(tail_of(job.log, 100), "No space left on device")) {
      throw Failure("the build ran out of disk space\n" + tail_of(job.log, 5));
    }
    return result;
  }
  Hasher identity;
  for (const std::string& path : workspace_.seal()) {
    if (const auto binary = binary_identity(workspace_.tree() / path)) {
      identity.add_field(path).add_field(*binary);
      result.identity = identity.digest();
      if (job.toolchain == nullptr) baseline_binaries_.push_back("./" + path);
    }
  }

  if (result.identity.empty())
    result.failure = "compiled, but left no new executable or shared library in the project";
  return result;
}

BuildResult Builder::build_baseline(const std::string& slot, const fs::path& log,
                                    std::optional<Seconds> timeout) {
  BuildResult result = carry_out({slot, nullptr, {}, log, timeout});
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

BuildResult Builder::build(const std::string& slot, const Toolchain& toolchain, Recipe recipe,
                           const fs::path& log, std::optional<Seconds> timeout) {
  use_toolchain(recipe, toolchain);
  return carry_out({slot, &toolchain, std::move(recipe), log, timeout});
}

}  // namespace autobuild
