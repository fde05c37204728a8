#include "support/process/threads.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "support/parallel.hpp"

using namespace autobuild;

TEST_CASE("a busy thread that is not the main one is found, and can be put on a core") {
  std::atomic<pid_t> busy = 0;
  const std::jthread spinning([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) busy = gettid();
  });
  while (busy == 0) std::this_thread::yield();
  const int core = sched_getcpu();
  {
    const Placement placement(busy, Placement::Where::on, core);
    const std::vector<RunningThread> running = running_threads(getpid());
    const auto found = std::ranges::find(running, busy.load(), &RunningThread::thread);
    REQUIRE(found != running.end());
    CHECK(found->core == core);
  }
  cpu_set_t ours{};
  cpu_set_t theirs{};
  sched_getaffinity(0, sizeof ours, &ours);
  sched_getaffinity(busy, sizeof theirs, &theirs);
  CHECK(CPU_EQUAL(&ours, &theirs));
}

TEST_CASE("a thread is kept off a core only if it has another") {
  const int core = sched_getcpu();
  {
    const Placement on(0, Placement::Where::on, core);
    const Placement off(0, Placement::Where::off, core);
    CHECK(sched_getcpu() == core);
  }
  const bool has_another = usable_processors() > 1;
  const Placement off(0, Placement::Where::off, core);
  if (has_another) CHECK(sched_getcpu() != core);
}
