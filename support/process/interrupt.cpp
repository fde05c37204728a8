#include "support/process/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "support/error.hpp"

namespace autobuild {
namespace {

std::atomic<int> received{0};

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // nohup
    action.sa_handler = [](int number) { received = number; };
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (received != 0) throw Interrupted{received};
}

void pause_for(Seconds time) {
  for (const Seconds end = now() + time; now() < end; throw_if_interrupted())
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

}  // namespace autobuild
