// Ticks arrive as SIGURG. That signal is ignored by default, so a late tick cannot kill a program.
//
// Some programs handle SIGURG themselves: Open MPI's launcher and daemon print a line and pass it on to the
// ranks. So this file takes the place of the C library's functions that install a handler. It keeps the
// program's handler aside, and calls it for every SIGURG that is no tick.

#include "profiler/pc_sampler/preload/ticks.hpp"

#include <dlfcn.h>
#include <ucontext.h>

#include <cerrno>
#include <csignal>
#include <ctime>

namespace autobuild {
namespace {

using SignalAction = struct sigaction;

constexpr long interval_ns = 1000000;

void (*tick_handler)(uint64_t) = nullptr;
SignalAction programs_action{};

int library_sigaction(int number, const SignalAction* action, SignalAction* old) {
  static const auto next = reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
  return next(number, action, old);
}

void on_signal(int number, siginfo_t* cause, void* context) {
  if (cause->si_code != SI_TIMER || cause->si_value.sival_ptr != &programs_action) {
    if (programs_action.sa_handler == SIG_DFL || programs_action.sa_handler == SIG_IGN) return;
    if ((programs_action.sa_flags & SA_SIGINFO) != 0)
      return programs_action.sa_sigaction(number, cause, context);
    return programs_action.sa_handler(number);
  }
  const int error = errno;
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
  tick_handler(static_cast<uint64_t>(registers.gregs[REG_RIP]));
#else
  tick_handler(registers.pc);
#endif
  errno = error;
}

// Stores the program's action, and installs our handler with that action's signal mask and stack.
int keep_aside(const SignalAction& action) {
  programs_action = action;
  SignalAction ours = action;
  ours.sa_sigaction = on_signal;
  ours.sa_flags = SA_SIGINFO | SA_RESTART | (action.sa_flags & SA_ONSTACK);
  return library_sigaction(SIGURG, &ours, nullptr);
}

int set_action(int number, const SignalAction* action, SignalAction* old) {
  if (number != SIGURG || tick_handler == nullptr) return library_sigaction(number, action, old);
  const SignalAction before = programs_action;
  const int result = action != nullptr ? keep_aside(*action) : 0;
  if (old != nullptr) *old = before;
  return result;
}

sighandler_t set_handler(decltype(&signal) library_function, int number, sighandler_t handler) {
  if (number != SIGURG || tick_handler == nullptr) return library_function(number, handler);
  SignalAction action{};
  action.sa_handler = handler;
  return set_action(number, &action, &action) == 0 ? action.sa_handler : SIG_ERR;
}

}  // namespace

void start_ticks(void (*on_tick)(uint64_t)) {
  SignalAction earlier{};
  library_sigaction(SIGURG, nullptr, &earlier);
  tick_handler = on_tick;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGURG;
  event.sigev_value.sival_ptr = &programs_action;
  const itimerspec period{{0, interval_ns}, {0, interval_ns}};
  timer_t timer = nullptr;
  if (keep_aside(earlier) == 0 && timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0)
    timer_settime(timer, 0, &period, nullptr);
}

}  // namespace autobuild

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)
extern "C" {

int sigaction(int number, const struct sigaction* action, struct sigaction* old) noexcept {
  return autobuild::set_action(number, action, old);
}

sighandler_t signal(int number, sighandler_t handler) noexcept {
  static const auto next = reinterpret_cast<decltype(&signal)>(dlsym(RTLD_NEXT, "signal"));
  return autobuild::set_handler(next, number, handler);
}

// Under a strict C standard, calls to `signal` go here.
sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  static const auto next = reinterpret_cast<decltype(&signal)>(dlsym(RTLD_NEXT, "__sysv_signal"));
  return autobuild::set_handler(next, number, handler);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)
#pragma GCC visibility pop
