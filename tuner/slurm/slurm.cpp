#include "tuner/slurm/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <set>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"
#include "support/text/pattern.hpp"

namespace autobuild {
namespace {

// Filters that a user has set for their own view of the queue would hide our tasks, or hold finished ones.
Words unfiltered(const Words& argv) {
  Words line{"env"};
  for (const std::string& name :
       split("SQUEUE_ACCOUNT SQUEUE_LICENSES SQUEUE_PARTITION SQUEUE_QOS SQUEUE_STATES SBATCH_WAIT "
             "SBATCH_ERROR SCANCEL_ACCOUNT SCANCEL_INTERACTIVE SCANCEL_PARTITION SCANCEL_QOS SCANCEL_STATE "
             "SCANCEL_WCKEY"))
    append(line, {"-u", name});
  // Only sbatch reads SBATCH_CLUSTERS, and the other commands must look where it submits. scontrol takes one
  // cluster.
  if (const std::string clusters = variable("SBATCH_CLUSTERS"); !clusters.empty())
    line.push_back("SLURM_CLUSTERS=" +
                   (argv[0] == "scontrol" ? clusters.substr(0, clusters.find(',')) : clusters));
  append(line, argv);
  return line;
}

// Runs a Slurm command and returns its standard output. Sites add notices on standard error, so that is kept
// apart.
std::string ask(const Words& argv) {
  const Streams answer = capture_apart({.argv = unfiltered(argv), .timeout = Seconds(300)});
  if (answer.exit.ok()) return answer.output;
  throw Failure(
      fmt::format("{} {}\n    {}", argv[0], answer.exit.describe(), printable(trim(answer.errors), 2000)));
}

// Slurm expands %j and the like in the whole of a path, unless it holds a backslash, which it then removes.
std::string without_patterns(const fs::path& file) {
  return replace_all(file.parent_path().string(), "\\", "\\\\") + "/\\" + file.filename().string();
}

std::string own_jobs() { return fmt::format("--user={}", getuid()); }

// Asks squeue about this user's jobs, with a format that begins with their id. The headings of clusters are
// left out.
Words lines_of_jobs(const Words& options) {
  Words argv{"squeue", "--noheader", "--all", "--array", own_jobs()};
  append(argv, options);
  Words lines = split(ask(argv), "\n");
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("CLUSTER:"); });
  return lines;
}

}  // namespace

std::string Placement::label() const {
  Words parts{partition, constraint};
  std::erase(parts, "");
  return parts.empty() ? "default" : join(parts, "/");
}

std::vector<Placement> placements_of(const Words& partitions, const Words& constraints) {
  const Words names = split(join(partitions), ", ");
  std::set<Placement> placements;
  for (const std::string& partition : names.empty() ? Words{""} : names) {
    for (const std::string& constraint : constraints.empty() ? Words{""} : constraints)
      placements.insert({partition, constraint});
  }
  return {placements.begin(), placements.end()};
}

size_t array_limit_in(const std::string& configuration) {
  // Indices start at 0 and stay below MaxArraySize. The scheduler may allow fewer tasks than that.
  std::optional<size_t> limit;
  const Words words = split(lowercase(configuration), " \t\n=,");
  for (size_t index = 0; index + 1 < words.size(); ++index) {
    if (!matches_any(words[index], "maxarraysize max_array_tasks")) continue;
    const size_t value = std::strtoul(words[index + 1].c_str(), nullptr, 10);
    limit = std::min(limit.value_or(value), value);
  }
  if (limit.value_or(0) == 0)
    throw Failure("this Slurm allows no job arrays: see MaxArraySize in `scontrol show config`");
  return *limit;
}

size_t array_limit() {
  if (!find_program("sbatch")) throw UsageError("--slurm needs Slurm, and sbatch is not on the PATH");
  return array_limit_in(ask({"scontrol", "show", "config"}));
}

std::optional<std::string> submit(const JobArray& array) try {
  // We resubmit lost tasks ourselves, so Slurm must not.
  Words argv{"sbatch",
             "--parsable",
             fmt::format("--nodes={}", array.nodes),
             "--exclusive",
             "--no-requeue",
             "--export=ALL",
             "--job-name=" + array.name,
             fmt::format("--array=0-{}", array.tasks - 1),
             "--chdir=" + array.script.parent_path().string(),
             "--open-mode=append",
             "--output=" + without_patterns(array.script.parent_path() / "slurm.log")};
  if (!array.placement.partition.empty()) argv.push_back("--partition=" + array.placement.partition);
  if (!array.placement.constraint.empty()) argv.push_back("--constraint=" + array.placement.constraint);
  if (array.time && variable("SBATCH_TIMELIMIT").empty())
    argv.push_back(fmt::format("--time={:.0f}", std::ceil(array.time->count() / 60)));
  // --exclusive grants a node's processors, but not its memory.
  if (variable("SBATCH_MEM_PER_NODE").empty() && variable("SBATCH_MEM_PER_CPU").empty() &&
      variable("SBATCH_MEM_PER_GPU").empty())
    argv.emplace_back("--mem=0");
  argv.push_back(array.script);
  // "ID" or "ID;CLUSTER"
  const Words lines = split(ask(argv), "\n");
  if (lines.empty()) throw Failure("sbatch gave no job id");
  return lines.back().substr(0, lines.back().find(';'));
} catch (const Failure& refusal) {
  // Slurm names the limit, as in QOSMaxSubmitJobPerUserLimit or AssocGrpSubmitJobsLimit.
  if (contains(refusal.what(), "SubmitJob")) return std::nullopt;
  throw;
}

bool has_queued_jobs() { return !lines_of_jobs({"--format=%F"}).empty(); }

std::vector<QueuedTask> queued_tasks(const std::string& name) {
  std::vector<QueuedTask> tasks;
  for (const std::string& line : lines_of_jobs({"--name=" + name, "--format=%F_%K %T (%r)"})) {
    const size_t space = line.find(' ');
    tasks.push_back({line.substr(0, space), printable(replace_all(line.substr(space + 1), " (None)", ""))});
  }
  return tasks;
}

void cancel_tasks(const std::string& name) {
  run_attached(unfiltered({"scancel", own_jobs(), "--name=" + name}), {});
}

void cancel_job(const std::string& id) { run_attached(unfiltered({"scancel", "--quiet", id}), {}); }

Words allocated_nodes() {
  const std::string nodes = variable("SLURM_JOB_NODELIST");
  return variable("SLURM_JOB_ID").empty() || nodes.empty()
             ? Words()
             : split(ask({"scontrol", "show", "hostnames", nodes}));
}

// This is shell text because it has to work after an interruption too.
void cancel_steps(const std::string& name) {
  Words argv =
      shell(R"(squeue --noheader --steps --jobs="$SLURM_JOB_ID" --format='%j %i' | while read -r name step; do
    [ "$name" != "$0" ] || scancel --quiet --signal=TERM "$step"; done)");
  argv.push_back(name);
  run_attached(unfiltered(argv), {});
}

int nodes_of_launcher(const std::string& launcher) {
  static const Pattern nodes(R"(\bsrun\b.*\s(?:-N\s*|--nodes[=\s]+)(\d{1,5}))");
  return std::max(std::stoi(nodes.first_group(launcher).value_or("1")), 1);
}

}  // namespace autobuild
