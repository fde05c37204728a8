#include "project/build/builder.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <unistd.h>

#include <utility>

#include "compilers/wrapper/rewriting/departures.hpp"
#include "project/binaries/binary_identity.hpp"
#include "project/build/link_graph.hpp"
#include "project/workspace/outside_paths.hpp"
#include "project/workspace/staging.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr const char* program_log = "programs";

// A TCP port that nothing on this machine listens on just now.
int free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe, general, size) == 0) getsockname(probe, general, &size);
  close(probe);
  return ntohs(address.sin_port);
}

Environment build_environment(Environment environment) {
  // __DATE__ and __TIME__ would make every binary, and perhaps its output, differ from every other.
  if (variable("SOURCE_DATE_EPOCH", environment).empty()) environment["SOURCE_DATE_EPOCH"] = "1700000000";
  return environment;
}

Seconds run_step(Command command, Seconds deadline, BuildResult& result) {
  command.timeout = std::min(*command.timeout, deadline - now());
  const Exit exit = run(command);
  // This says nothing of the configuration, so it must not count as its failed build.
  if (exit.status == confinement_failed && contains(tail_of(command.output, 1), "autobuild-confine: "))
    throw Failure("a build could not be started\n" + tail_of(command.output, 1));
  result.timed_out = exit.timed_out;
  result.failure = exit.ok() ? "" : exit.describe();
  return std::max(exit.elapsed, Seconds(1e-6));
}

// A failed parallel build is retried serially, so the log holds the error twice. This returns the last
// command's part.
std::string last_command_output(const fs::path& log) {
  Words lines = split(tail_of(log), "\n");
  const auto command = std::find_if(lines.rbegin(), lines.rend(),
                                    [](const std::string& line) { return trim(line).starts_with("$ "); });
  lines.erase(lines.begin(), command.base());
  return join(lines, "\n");
}

}  // namespace

Builder::Builder(const Settings& settings, Workspace& workspace, int jobs, bool standalone,
                 MachineLock* machine)
    : workspace_(workspace),
      machine_(machine),
      settings_(settings),
      confinement_(workspace, settings, standalone),
      usual_(setup_for({})),
      builds_side_by_side_(confinement_.has_views() && !standalone && !sets_own_jobs()) {
  set_jobs(jobs);
  confinement_.share_inputs(stage_tree(confinement_.policy(),
                                       in_layer(workspace.parked(source_slot), workspace.project()),
                                       settings.data, {workspace.folder(), cache_home(), data_home()}));
}

void Builder::stage_outside(const fs::path& file) {
  const fs::path copy = in_layer(workspace_.parked(source_slot), file);
  fs::create_directories(copy.parent_path());
  fs::copy_file(file, copy, fs::copy_options::overwrite_existing);
  fs::last_write_time(copy, fs::last_write_time(file));
}

bool Builder::sets_own_jobs() const {
  static const Pattern parallel(R"((^|\s)(-j|--jobs|--parallel|-P|ninja|meson))");
  std::string builds = settings_.build;
  for (const Platform& platform : settings_.declared.platforms) builds += " " + platform.build;
  return parallel.found_in(builds);
}

// If the user's build command is parallel by itself, running several at once would overload the machine.
void Builder::set_jobs(int jobs) {
  jobs_ = jobs;
  parallel_builds_ = builds_side_by_side_ ? jobs : 1;
}

Builder::Setup& Builder::setup_for(const Values& values) {
  const Settings resolved = resolve(settings_, values);
  const bool foreign = is_foreign(settings_, values);
  const std::string key = build_key(resolved) + (foreign ? "f" : "");
  if (const auto known = setups_.find(key); known != setups_.end()) return known->second;
  return setups_
      .emplace(key, Setup{key, detect_build(workspace_.project(), resolved),
                          CompilerOverrides(build_environment(resolved.env)), foreign})
      .first->second;
}

Command Builder::command_for(const Job& job, const std::string& text, const fs::path& layer) {
  const fs::path folder = job.recipe.record.parent_path();
  write_file(folder / recipe_file, pack(job.recipe));
  write_file(job.recipe.record, "");
  write_file(folder / program_log, "");
  Words argv = confinement_.prefix(Role::build, layer);
  append(argv, {"/bin/sh", "-c", R"(printf '$ %s\n' "$1"; exec /bin/sh -c "$2")", "sh", text,
                job.setup->overrides.redirect(text)});
  Environment environment = wrapper_environment(job.setup->overrides, job.toolchain, folder / recipe_file);
  if (job.is_baseline) environment["LD_AUDIT"] = companion("program-log.so");
  // An sccache server that is already running would compile in the user's own tree, so ours gets its own
  // port.
  environment["SCCACHE_SERVER_PORT"] = std::to_string(free_port());
  if (!variable("SCCACHE_SERVER_UDS", environment).empty())
    environment["SCCACHE_SERVER_UDS"] = folder / "sccache";
  environment["CMAKE_BUILD_PARALLEL_LEVEL"] = std::to_string(job.compilers);
  return {.argv = argv, .environment = environment, .output = job.log, .timeout = job.timeout};
}

std::string Builder::configure_command(const Job& job) const {
  const BuildCommands& commands = job.setup->commands;
  if (commands.initial_cache.empty()) return commands.configure;
  write_file(workspace_.folder() / "options.cmake", commands.initial_cache);
  return commands.configure + " -C " + shell_quote(workspace_.folder() / "options.cmake");
}

void Builder::configure(Job& job) {
  const BuildCommands& commands = job.setup->commands;
  const std::string compilers = job.toolchain != nullptr ? job.toolchain->name() : "own";
  const bool is_own_step = !commands.configure.empty() && !builds_while_configuring_;
  job.origin = is_own_step ? configured_slots + compilers + "-" + job.setup->key : source_slot;
  if (!is_own_step || workspace_.holds(job.origin)) return;
  BuildResult& result = job.result;
  result.command = configure_command(job);
  Job probing = job;
  probing.recipe.configuring = !job.is_baseline;
  probing.recipe.object_cache.clear();
  workspace_.fork(source_slot, job.origin);
  result.configuring =
      run_step(command_for(probing, result.command, workspace_.active_layer()), job.deadline, result);
  result.configure_failed = !result.failure.empty();
  // A dependency that is built during the configure step needs each candidate's flags too.
  if (job.is_baseline && !result.configure_failed) {
    builds_while_configuring_ = std::ranges::any_of(units_of(recorded_steps(job)), [](const BuildStep& unit) {
      return is_among("-c", unit.flags) && fs::is_regular_file(unit.output);
    });
  }
  if (!result.configure_failed && !builds_while_configuring_) return;
  workspace_.discard(std::exchange(job.origin, source_slot));
}

std::vector<BuildStep> Builder::recorded_steps(const Job& job) const {
  std::vector<BuildStep> steps = parse_steps(read_file(job.recipe.record));
  for (BuildStep& step : steps) {
    for (fs::path* path : {&step.source, &step.output, &step.directory}) *path = confinement_.our_path(*path);
    for (fs::path& input : step.inputs) input = confinement_.our_path(input);
  }
  return steps;
}

void Builder::compile(const std::vector<Job*>& jobs) {
  const size_t parallel_builds = std::min<size_t>(parallel_builds_, jobs.size());
  std::vector<Command> commands;
  for (Job* job : jobs) {
    const BuildCommands& own = job->setup->commands;
    const bool counts_jobs = (own.plain_make && !serial_) ||
                             (own.system == BuildSystem::meson && own.build.starts_with("meson compile"));
    if (!std::exchange(job->setup->knows_makefile, true)) {
      workspace_.activate(job->slot);
      job->setup->overrides.add_makefile(workspace_.tree(), confinement_.prefix(Role::build));
    }
    job->compilers = jobs_ / static_cast<int>(parallel_builds);
    job->result.command = own.build + (counts_jobs && jobs_ > 1 ? fmt::format(" -j{}", job->compilers) : "");
    if (builds_while_configuring_ && !own.configure.empty())
      job->result.command = "(" + configure_command(*job) + ") && " + job->result.command;
    commands.push_back(
        command_for(*job, job->result.command,
                    parallel_builds > 1 ? workspace_.parked(job->slot) : workspace_.active_layer()));
  }
  if (parallel_builds > 1) workspace_.park();
  const Seconds start = now();
  for_each_index(jobs.size(), parallel_builds, [&](size_t index) {
    Job& job = *jobs[index];
    if (parallel_builds == 1) workspace_.activate(job.slot);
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
  job.steps = recorded_steps(job);
  const Words probes = mark_hidden_probes(job.steps, workspace_.tree());
  std::string& failure = job.result.failure;
  failure = failed_step(job.steps, workspace_.tree());
  // Another variant may well be made of other sources.
  const std::vector<BuildStep> none;
  if (failure.empty() && !job.stale && !job.setup->foreign)
    failure = skipped_step(job.steps, job.setup == &usual_ ? baseline_ : none, workspace_.tree());
  if (failure.empty() && job.stale && !was_remade(*job.stale, job.steps))
    failure = "did not make again what was stale";
  if (job.is_baseline && failure.empty() && !units_of(job.steps).empty()) learn_from_baseline(job, probes);
}

void Builder::learn_from_baseline(const Job& job, const Words& probes) {
  baseline_ = job.steps;
  conventions_ = conventions_of(baseline_, workspace_.tree());
  conventions_.probes = probes;
  conventions_.builds_while_configuring = builds_while_configuring_;
  const LinkGraph graph(baseline_);
  std::string workload;
  for (const WeightedRun& each : settings_.runs()) workload += each.run + " ";
  conventions_.generators =
      generator_steps(graph,
                      parse_program_log(read_file(job.recipe.record.parent_path() / program_log),
                                        read_file(job.recipe.record)),
                      workload);
  // A trial saves time by leaving out the machine code of LTO objects, unless some step would read it.
  needs_fat_objects_ =
      graph.has_reworked_objects() || std::ranges::any_of(baseline_, [](const BuildStep& step) {
        return !step.probe && !step.inputs.empty() && !is_among("-c", step.flags) &&
               forbids_lto(parse_command_line(step.flags, step.language));
      });
}

void Builder::compile_afresh(Job& job) {
  const Seconds wasted = job.result.building;
  job.stale.reset();
  job.result.hot_only = false;
  job.recipe.kept_links.clear();
  configure(job);
  if (job.result.configure_failed) return;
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
    if (result.failure.empty() && result.from_baseline) unmixable_.insert(job.toolchain->name());
    if (result.failure.empty() && !result.from_baseline) rebuilds_in_part_ = false;
  }
  if (job.setup->commands.plain_make && job.compilers > 1 && contains(result.command, " -j") &&
      deserves_retry()) {
    // Many Makefiles lack a dependency, most often on a Fortran module, and work only when built serially.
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
  result.products = workspace_.seal();
  for (const std::string& path : result.products) {
    if (const auto binary = binary_identity(workspace_.tree() / path)) {
      identity.add_field(path).add_field(*binary);
      result.binaries.push_back("./" + path);
    } else if (job.setup->foreign) {
      identity.add_field(path).add_file(workspace_.tree() / path);
    }
  }
  result.identity = identity.digest();
  result.steps = job.steps;
  result.partial = job.stale.has_value();
  if (result.binaries.empty() && !job.setup->foreign)
    result.failure = "compiled, but left no new executable or shared library in the project";
  if (result.failure.empty())
    built_[job.slot] = {job.recipe,    links_of(job.steps), job.setup,
                        job.toolchain, job.origin,          result.hot_only};
}

std::vector<BuildResult> Builder::build(const std::vector<BuildOrder>& orders, Seconds deadline,
                                        bool is_baseline) {
  if (machine_ != nullptr) machine_->take(MachineLock::Work::building);
  std::vector<Job> jobs;
  jobs.reserve(orders.size());
  std::vector<Job*> ready;
  for (const BuildOrder& order : orders) {
    Job& job = jobs.emplace_back(Job{order, deadline, &setup_for(order.values), is_baseline});
    if (job.toolchain != nullptr) use_toolchain(job.recipe, *job.toolchain);
    job.recipe.huge_heap = huge_heap_source();
    job.recipe.fat_objects = job.recipe.fat_objects || needs_fat_objects_;
    job.recipe.conventions = order.conventions.value_or(conventions_);
    job.recipe.root = confinement_.policy().directory;
    job.recipe.record = workspace_.folder() / "jobs" / std::to_string(jobs.size()) / "record";
    fs::create_directories(job.log.parent_path());
    if (!start_from_relative(job)) {
      configure(job);
      if (job.result.configure_failed) continue;
      workspace_.fork(job.origin, job.slot);
    }
    if (!job.is_copy) ready.push_back(&job);
  }
  if (!ready.empty()) compile(ready);
  std::vector<BuildResult> results;
  for (Job& job : jobs) {
    finish(job);
    results.push_back(job.result);
    time_spent_ += job.result.configuring + job.result.building;
  }
  return results;
}

Exit Builder::run_in_build(const std::string& slot, const std::string& command, const fs::path& log,
                           Seconds timeout) {
  Built built = built_.at(slot);
  built.recipe.object_cache.clear();
  workspace_.activate(slot);
  workspace_.restore();
  if (machine_ != nullptr) machine_->take(MachineLock::Work::building);
  const Exit exit = run(command_for({{slot, built.toolchain, built.recipe, log, timeout}, {}, built.setup},
                                    command, workspace_.active_layer()));
  time_spent_ += exit.elapsed;
  workspace_.restore();
  return exit;
}

// Makes old objects outside the project stale. Returns whether there were any, in which case the baseline
// must be built again.
bool Builder::outdate_outside_products() {
  const std::vector<fs::path> products = old_outside_products(baseline_, confinement_.policy());
  if (products.empty()) return false;
  workspace_.park();
  for (const fs::path& product : products) stage_as_old(product, workspace_.parked(source_slot));
  if (const std::string configured = configured_slots + ("own-" + usual_.key); workspace_.holds(configured))
    workspace_.discard(configured);
  built_.clear();
  baseline_.clear();
  return true;
}

BuildResult Builder::build_baseline(const std::string& slot, const fs::path& log, Seconds timeout) {
  const Recipe recipe{.object_cache = workspace_.objects(),
                      .cache_program = companion("autobuild-object-cache")};
  const auto build_once = [&] {
    write_file(recipe.object_cache / cache_log_file, "");
    BuildResult result = build({{slot, nullptr, recipe, log, timeout}}, now() + 3 * timeout, true).front();
    result.cache = take_cache_use(recipe.object_cache, result.building);
    return result;
  };
  BuildResult result = build_once();
  if (result.failure.empty() && outdate_outside_products()) result = build_once();
  trim_object_caches(workspace_.folder().parent_path());
  baseline_binaries_ = result.binaries;
  if (result.failure.empty() || result.timed_out) return result;
  std::string advice;
  if (contains(result.failure, "no compilation")) {
    advice =
        "\nThe build must call GCC, Clang or Flang by name, or through CC, CXX or FC, and not by an absolute "
        "path.";
  } else {
    advice = confinement_.advice(tail_of(log));
  }
  throw Failure(fmt::format("the project's own build {}\n  $ {}\n{}{}", result.failure, result.command,
                            last_command_output(log), advice));
}

}  // namespace autobuild
