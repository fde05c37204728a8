
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "profiler/run/run_files.hpp"
#include "support/files/files.hpp"
#include "support/files/locations.hpp"

using namespace autobuild;

TEST_CASE("ranks are put in order, and the launcher's own words are no output") {
  const TemporaryDirectory scratch;
  const Workload workload{
      .command = "echo rank $PMI_RANK; echo warning >&2",
      .launcher = R"(sh -c 'echo queued; for PMI_RANK in 10 9; do export PMI_RANK; "$@"; done' sh)"};
  const RunRecord result = run_workload({workload, {}, scratch.path()});
  CHECK(result.ranks == 2);
  CHECK(read_file(result.output) == "rank 9\nrank 10\n");
  CHECK(read_file(result.errors) == "warning\nwarning\n");
  CHECK(read_file(result.launcher_output) == "queued\n");
}

TEST_CASE("the times of workloads that take turns leave out their pauses") {
  const TemporaryDirectory folder;
  const Workload workload{.command = "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; echo $i"};
  const Seconds start = now();
  const std::vector<RunRecord> records =
      run_workloads({{workload, {}, folder.path() / "a"}, {workload, {}, folder.path() / "b"}},
                    {Seconds(0.005), Seconds(0.005)});
  CHECK(records[0].time + records[1].time <= now() - start);
  for (const RunRecord& record : records) {
    CHECK(read_file(record.output) == "50000\n");
    CHECK(record.time > 0.5 * record.usage.cpu_time());
  }
}

TEST_CASE("another process carries out a request from a file, and gives the same kind of record") {
  const TemporaryDirectory folder;
  const RunRequest request{{.command = "echo \"$GREETING\" $PREFIXED; exit 3",
                            .directory = folder.path(),
                            .environment = {{"GREETING", "it's \"here\""}}},
                           {"env", "PREFIXED=yes"},
                           folder.path() / "run"};
  write_file(folder.path() / "request", dump_json(request));
  REQUIRE(
      run({.argv = {companion("autobuild-run"), folder.path() / "request", folder.path() / "record"}}).ok());
  const RunRecord record = read_json(folder.path() / "record");
  CHECK(read_file(record.output) == "it's \"here\" yes\n");
  CHECK(record.exit.status == 3);
  CHECK(record.ranks == 1);
  CHECK(record.usage.peak_kib > 0);
}

TEST_CASE("a launcher that hides a failure, or runs nothing, has not succeeded") {
  const TemporaryDirectory scratch;
  CHECK(run_workload({{.command = "exit 3", .launcher = R"(sh -c '"$@"; true' sh)"}, {}, scratch.path()})
            .exit.status == 3);
  CHECK_FALSE(run_workload({{.command = "true", .launcher = "true"}, {}, scratch.path()}).exit.ok());
}

TEST_CASE("a rank never runs in another candidate's tree") {
  const TemporaryDirectory folder;
  for (const char* tree : {"current", "stale"}) write_file(folder.path() / tree / "stamp", tree);
  Workload workload{.command = "cat stamp",
                    .launcher = "cd ../stale &&",
                    .directory = folder.path() / "current",
                    .stamp = "stamp"};
  CHECK(read_file(run_workload({workload, {}, folder.path() / "run"}).output) == "current");
  workload.launcher = "cp ../stale/stamp . &&";
  CHECK_FALSE(run_workload({workload, {}, folder.path() / "run"}).exit.ok());
}

TEST_CASE("a processor's type follows its instruction sets, and not its kernel's flags") {
  const auto type = [](const std::string& flags) {
    return parse_cpuinfo("vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 85\nflags\t\t: " + flags +
                         "\n\nmodel : 1\n")
        .type();
  };
  CHECK(type("sse2 avx avx2").starts_with("intel-6-85-avx2-"));
  CHECK(type("sse2 avx avx2") == type("avx2 ibrs avx hypervisor sse2"));
  CHECK(type("sse2 avx avx2") != type("sse2 avx avx2 fma"));
  const TemporaryDirectory scratch;
  CHECK(processor_of({.launcher = "env"}, scratch.path()).type() == this_processor().type());
}
