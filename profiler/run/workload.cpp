#include "profiler/run/workload.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

// Reads the line that autobuild-stopwatch wrote.
void add_rank(const fs::path& file, RunRecord& result) {
  std::ifstream stream(file);
  int status = 0;
  double wall = 0;
  double user = 0;
  double system = 0;
  long peak = 0;
  if (!(stream >> status >> wall >> user >> system >> peak)) return;
  ResourceUsage& usage = result.usage;
  for (long* total : {&usage.minor_faults, &usage.major_faults, &usage.voluntary_switches,
                      &usage.involuntary_switches, &usage.blocks_read, &usage.blocks_written,
                      &usage.bytes_read, &usage.bytes_written, &usage.file_calls}) {
    long count = 0;
    stream >> count;
    *total += count;
  }
  usage.user += Seconds(user);
  usage.system += Seconds(system);
  usage.peak_kib = std::max(usage.peak_kib, peak);
  result.time = std::max(result.time, Seconds(wall));
  if (result.exit.status == 0) result.exit.status = status;
  ++result.ranks;
}

void append_stream(const fs::path& part, const fs::path& whole) {
  if (!fs::exists(whole)) return fs::rename(part, whole);
  if (fs::file_size(part) > 0 && fs::file_size(whole) <= output_limit) {
    std::ofstream stream(whole, std::ios::binary | std::ios::app);
    if (!(stream << std::ifstream(part, std::ios::binary).rdbuf()).flush())
      throw Failure("cannot write " + whole.string());
  }
  fs::remove(part);
}

}  // namespace

Words preloading(const std::string& module) {
  // The module is passed through a descriptor if necessary, because LD_PRELOAD cannot hold a path with a
  // space or a colon.
  const bool plain = module.find_first_of(" :") == std::string::npos;
  Words prefix = shell(plain ? R"(exec env LD_PRELOAD="$0 $LD_PRELOAD" "$@")"
                             : R"(exec env LD_PRELOAD="/dev/fd/9 $LD_PRELOAD" "$@" 9<"$0")");
  prefix.push_back(module);
  return prefix;
}

Words launched(const Workload& workload, const Words& argv) {
  Words line = workload.confinement;
  if (!workload.pin.empty()) append(line, {"taskset", "-c", workload.pin});
  if (!workload.launcher.empty()) append(line, {"/bin/sh", "-c", workload.launcher + " \"$@\"", "sh"});
  append(line, workload.rank_confinement);
  append(line, argv);
  return line;
}

Exit run_beside(const Workload& workload, const Words& argv, const fs::path& log) {
  return run({.argv = launched(workload, argv),
              .directory = workload.directory,
              .environment = workload.environment,
              .output = log,
              .timeout = workload.timeout});
}

RunRecord run_workload(const RunRequest& request) {
  const auto& [workload, prefix, scratch] = request;
  const fs::path ranks = scratch / "ranks";
  reset_folder(scratch);
  fs::create_directory(ranks);
  Words argv{companion("autobuild-stopwatch"), ranks, std::to_string(output_limit)};
  const fs::path stamp = workload.directory / workload.stamp;
  append(argv, workload.stamp.empty() ? Words{"", ""} : Words{stamp, read_file(stamp)});
  append(argv, prefix);
  append(argv, shell(workload.command));

  RunRecord result{.output = scratch / "stdout",
                   .errors = scratch / "stderr",
                   .launcher_output = scratch / "launcher",
                   .command = std::string(trim(workload.launcher + " " + workload.command))};
  result.exit = run_beside(workload, argv, result.launcher_output);
  int started = 0;
  for (const fs::path& file : list_folder(ranks)) {
    if (file.extension() == ".out") append_stream(file, result.output), ++started;
    if (file.extension() == ".err") append_stream(file, result.errors);
    if (file.extension() == ".time") add_rank(file, result);
  }
  for (const fs::path& stream : {result.output, result.errors}) {
    if (!fs::exists(stream)) write_file(stream, "");
  }
  if (result.exit.ok() && (result.ranks == 0 || result.ranks < started)) {
    write_file(result.launcher_output,
               "The launcher did not run every rank to its end, or cannot see the workspace.\n");
    result.exit.status = 1;
  }
  result.waited = workload.launcher.empty() && result.ranks > 0 ? result.time : result.exit.elapsed;
  return result;
}

std::string last_words(const RunRecord& run) {
  Words parts{tail_of(run.output, 6), tail_of(run.errors, 10), tail_of(run.launcher_output, 10)};
  std::erase(parts, "");
  return join(parts, "\n");
}

Processor processor_of(const Workload& workload, const fs::path& scratch) {
  if (workload.launcher.empty()) return this_processor();
  reset_folder(scratch);
  const fs::path description = scratch / "processor.json";
  const Exit exit = run_beside(workload, {companion("autobuild-processor"), description}, scratch / "log");
  if (!exit.ok() || !fs::exists(description)) {
    throw Failure(fmt::format("the launcher could not start a program: it {}\n  $ {} true\n{}",
                              exit.describe(), workload.launcher, tail_of(scratch / "log")));
  }
  return read_json(description);
}

}  // namespace autobuild
