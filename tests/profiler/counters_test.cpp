#include "profiler/counters/counters.hpp"

#include <doctest/doctest.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "support/files/files.hpp"
#include "support/files/locations.hpp"

using namespace autobuild;
using doctest::Approx;

namespace {

doctest::skip needs(bool available, const char* what) {
  if (!available) std::fprintf(stderr, "skipping a test that needs %s\n", what);
  return doctest::skip(!available);
}

bool kernel_counts(perf_type_id type, int config) {
  perf_event_attr event{.type = type, .size = sizeof event, .config = static_cast<unsigned>(config)};
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  const long descriptor = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
  return descriptor >= 0 && close(static_cast<int>(descriptor)) == 0;
}

doctest::skip needs_task_clock() {
  return needs(kernel_counts(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK), "perf_event_open");
}

bool has_first_two_cores() {
  cpu_set_t allowed{};
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_ISSET(0, &allowed) &&
         CPU_ISSET(1, &allowed);
}

struct Bench {
  TemporaryDirectory folder;
  Workload workload{.command = "true", .directory = folder.path()};
  int runs = 0;
  RunRecord last;

  PrefixedRun runner() {
    return [this](const Words& prefix) {
      ++runs;
      return last = run_workload({workload, prefix, folder.path() / "run"});
    };
  }

  void build(const std::string& source) const {
    write_file(folder.path() / "main.c", source);
    const Captured result =
        capture({.argv = shell("gcc -O1 -pthread main.c -o app"), .directory = folder.path()});
    REQUIRE_MESSAGE(result.exit.ok(), result.text);
  }

  void fake_counters(const std::string& processor = "amd64_fam19h_zen3") {
    workload.environment["LD_PRELOAD"] =
        fs::read_symlink("/proc/self/exe").parent_path() / "fake-counters.so";
    workload.environment["LIBPFM_FORCE_PMU"] = processor;
  }

  EventCounts count(int most_runs) { return count_events(runner(), folder.path(), most_runs); }
};

// Stands in for the companion: for each pass, the files that its ranks leave.
PrefixedRun scripted(const std::vector<Words>& passes) {
  return [passes](const Words& prefix) {
    int rank = 0;
    for (const std::string& report : passes.at(std::stoul(prefix.at(2)))) {
      write_file(fs::path(prefix.at(1)) / std::to_string(rank++), report);
    }
    return RunRecord{};
  };
}

// Spends 50 ms of CPU time in each of a process, its thread and its child.
constexpr const char* three_spinners = R"(
  #include <pthread.h>
  #include <sys/wait.h>
  #include <time.h>
  #include <unistd.h>
  static void* spin(void* unused) {
    for (struct timespec spent = {0}; spent.tv_nsec < 50000000;) {
      for (volatile int i = 0; i < 100000; ++i) {}
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    }
    return unused;
  }
  int main(void) {
    if (fork() == 0) return spin(0) != 0;
    pthread_t thread;
    pthread_create(&thread, 0, spin, 0);
    spin(0);
    pthread_join(thread, 0);
    wait(0);
  })";

// Two million loads, each from a new line of 1 MiB, and as many branches.
constexpr const char* line_walker = R"(
  static volatile char cells[1 << 20];
  int main(void) {
    for (unsigned i = 0; i < 2000000; ++i) (void)cells[i * 64 % sizeof cells];
  })";

}  // namespace

TEST_CASE_FIXTURE(Bench, "later passes are scaled to the first, and counts of zero or less are absent") {
  const EventCounts counts =
      count_events(scripted({{"passes 2\nPAPI_TOT_INS 600\nPAPI_BR_INS 60\nPAPI_L1_DCM 0\n",
                              "passes 2\nPAPI_TOT_INS 400\nPAPI_BR_INS 40\nPAPI_L1_DCM -3\n"},
                             {"passes 2\nPAPI_TOT_INS 1500\nPAPI_BR_MSP 15\nPAPI_TOT_CYC 3000\n",
                              "passes 2\nPAPI_TOT_INS 500\nPAPI_BR_MSP 5\n"}}),
                   folder.path(), 5);
  CHECK(counts.size() == 4);
  CHECK(counts.at("PAPI_TOT_INS") == Approx(1000));
  CHECK(counts.at("PAPI_BR_INS") == Approx(100));
  CHECK(counts.at("PAPI_BR_MSP") == Approx(10));
  CHECK(counts.at("PAPI_TOT_CYC") == Approx(2000));
}

TEST_CASE_FIXTURE(Bench, "a pass with an uncounted rank is dropped, and earlier passes are kept") {
  const std::string rank = "passes 2\nPAPI_TOT_INS 100\n";
  CHECK(count_events(scripted({{rank, ""}}), folder.path(), 2).empty());
  CHECK(count_events(scripted({{rank}, {rank + "PAPI_BR_MSP 1\n", ""}}), folder.path(), 2) ==
        EventCounts{{"PAPI_TOT_INS", 100}});
}

TEST_CASE_FIXTURE(Bench, "the probe tells missing counters from forbidden ones" * needs_task_clock()) {
  fake_counters();
  CHECK(probe_counters(workload, folder.path()).works);
  for (const auto& [error, advice] : {std::pair{ENOENT, "no hardware counters"}, {EACCES, "paranoid"}}) {
    workload.environment["FAKE_COUNTERS_ERRNO"] = std::to_string(error);
    const CounterSupport support = probe_counters(workload, folder.path());
    CHECK_FALSE(support.works);
    CHECK_MESSAGE(contains(support.reason, advice), support.reason);
  }
}

TEST_CASE_FIXTURE(Bench, "without counters the command still runs, once") {
  fake_counters();
  workload.environment["FAKE_COUNTERS_ERRNO"] = std::to_string(ENOENT);
  workload.command = "echo ran";
  CHECK(count(3).empty());
  CHECK(runs == 1);
  CHECK(read_file(last.output) == "ran\n");
}

TEST_CASE_FIXTURE(Bench, "a failed run passes its status through and gives no counts" * needs_task_clock()) {
  fake_counters();
  for (const auto& [command, status] : {std::pair{"exit 7", 7}, {"kill -KILL $$", 137}}) {
    workload.command = command;
    CHECK(count(1).empty());
    CHECK(last.exit.status == status);
  }
}

TEST_CASE_FIXTURE(Bench, "PAPI counts every rank, thread and child" * needs_task_clock()) {
  build(three_spinners);
  fake_counters();
  workload.command = "./app; true";
  workload.launcher = R"(sh -c '"$@" && "$@"' sh)";
  const double nanoseconds = count(1).at("PAPI_TOT_INS");
  CHECK(last.ranks == 2);
  CHECK(nanoseconds > 0.29e9);
  // The task clock also runs while a virtual machine's host has taken the processor away.
  CHECK(nanoseconds < 3e9);
}

TEST_CASE_FIXTURE(Bench,
                  "the kernel's events serve a processor that PAPI does not know" * needs_task_clock()) {
  build(three_spinners);
  fake_counters("unknown_processor");
  workload.command = "./app";
  workload.environment["FAKE_COUNTERS_SLOTS"] = "5";
  const EventCounts counts = count(9);
  Words events;
  for (const auto& [event, total] : counts) events.push_back(event);
  CHECK(join(events) ==
        "PAPI_BR_INS PAPI_BR_MSP PAPI_L1_DCA PAPI_L1_DCM PAPI_L3_TCM PAPI_TLB_DM PAPI_TOT_CYC PAPI_TOT_INS");
  CHECK(runs == 2);
  CHECK(counts.at("PAPI_TOT_INS") > 0.145e9);
}

TEST_CASE_FIXTURE(Bench, "where only some cores count, the counts stand for the whole time" *
                             needs(kernel_counts(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) &&
                                       has_first_two_cores(),
                                   "perf_event_open on the cores 0 and 1")) {
  build(three_spinners);
  fake_counters("unknown_processor");
  workload.environment["FAKE_COUNTERS_CORE"] = "1";
  CHECK(probe_counters(workload, folder.path()).works);
  workload.command = "taskset -c 0 ./app; taskset -c 1 ./app; taskset -c 0 ./app";
  CHECK(count(1).at("PAPI_TOT_INS") > 0.44e9);
}

TEST_CASE_FIXTURE(Bench, "the first pass holds what the shipped network uses" * needs_task_clock()) {
  workload.environment["FAKE_COUNTERS_SLOTS"] = "5";
  for (const std::string processor : {"amd64_fam19h_zen3", "skx"}) {
    CAPTURE(processor);
    fake_counters(processor);
    Words events;
    for (const auto& [event, total] : count(1)) events.push_back(event);
    CHECK(join(events) == "PAPI_BR_INS PAPI_L1_DCM PAPI_LD_INS PAPI_SR_INS PAPI_TOT_INS");
  }
}

TEST_CASE_FIXTURE(Bench, "events that do not fit take only the runs that they need" * needs_task_clock()) {
  fake_counters();
  const size_t all_events = count(9).size();
  CHECK(runs == 1);
  workload.environment["FAKE_COUNTERS_SLOTS"] = "5";
  runs = 0;
  const EventCounts counts = count(9);
  CHECK(runs == 3);
  CHECK(counts.size() == all_events);
  for (const char* event : {"PAPI_TOT_CYC", "PAPI_BR_MSP", "PAPI_L2_DCM", "PAPI_TLB_DM", "PAPI_FP_OPS"}) {
    CHECK_MESSAGE(counts.contains(event), event);
  }
}

TEST_CASE_FIXTURE(Bench, "real counters see a known loop" *
                             needs(kernel_counts(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS),
                                   "hardware counters")) {
  const CounterSupport support = probe_counters(workload, folder.path());
  REQUIRE_MESSAGE(support.works, support.reason);
  build(line_walker);
  workload.command = "./app";
  const EventCounts counts = count(4);
  CHECK(counts.at("PAPI_TOT_INS") > 6e6);
  CHECK(counts.at("PAPI_BR_INS") == Approx(2e6).epsilon(0.25));
}

TEST_CASE_FIXTURE(Bench, "Cachegrind sees a known loop in every child" *
                             needs(find_program("valgrind").has_value(), "Valgrind")) {
  build(line_walker);
  workload.command = "./app; ./app";
  const EventCounts counts = simulate_events(runner(), folder.path() / "100%p");
  CHECK(counts.size() == 5);
  CHECK(counts.at("PAPI_TOT_INS") > 12e6);
  CHECK(counts.at("PAPI_LD_INS") == Approx(4e6).epsilon(0.1));
  CHECK(counts.at("PAPI_BR_INS") == Approx(4e6).epsilon(0.1));
  CHECK(counts.at("PAPI_L1_DCM") == Approx(4e6).epsilon(0.02));
  CHECK(counts.at("PAPI_SR_INS") < 2e5);

  workload.command = "exit 1";
  CHECK(simulate_events(runner(), folder.path()).empty());
}
