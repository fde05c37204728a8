#include "cli/output/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/output/output.hpp"
#include "support/process/environment.hpp"

namespace autobuild {
namespace {

constexpr const char* erase_line = "\r\033[K";

// Progress that cannot be written is no reason to stop.
void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Progress::Progress(std::optional<Seconds> budget)
    : budget_(budget), live_(isatty(2) != 0 && variable("TERM") != "dumb" && variable("NO_COLOR").empty()) {
  if (!live_) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
      show(erase_line + status());
      wake_.wait_for(lock, stop, std::chrono::milliseconds(500), [] { return false; });
    }
    show(erase_line);
  });
}

Progress::~Progress() = default;

std::string Progress::clock() const {
  const Seconds spent = now() - started_;
  return budget_ ? format_duration(*budget_ - spent) + " left" : format_duration(spent);
}

std::string Progress::status() const {
  winsize window{};
  const size_t width = ioctl(2, TIOCGWINSZ, &window) == 0 && window.ws_col > 8 ? window.ws_col : 80;
  const std::string best = !budget_ ? ""
                           : best_  ? fmt::format("best so far {:.2f}× | ", *best_)
                                    : "best so far: baseline | ";
  const std::string trials = trials_ > 0 ? counted(trials_, "trial") + " | " : "";
  return printable(fmt::format("{} | {}{}{}", clock(), best, trials, activity_), width - 4);
}

void Progress::activity(const std::string& text) {
  const std::lock_guard lock(mutex_);
  activity_ = text;
}

void Progress::step(const std::string& name, const std::string& result) {
  const std::lock_guard lock(mutex_);
  const std::string line = fmt::format("{:<9} {}\n", name, result);
  show(live_ ? erase_line + line + status() : fmt::format("[{:>11}] {}", clock(), line));
}

void Progress::note(const std::string& text) { step("note", text); }

void Progress::trial(const Trial& trial) {
  {
    const std::lock_guard lock(mutex_);
    trials_ = std::max(trials_, trial.number);
  }
  // The summary shows a build error once for all the trials that it stopped, so it is left out here.
  const std::string result =
      trial.status == TrialStatus::build_failed ? std::string(name_of(trial.status)) : result_of(trial);
  step(fmt::format("trial {}", trial.number),
       fmt::format("{:<52} {}", printable(describe(trial.configuration), 400), result));
}

void Progress::leader(const Trial* trial) {
  {
    const std::lock_guard lock(mutex_);
    best_ = trial != nullptr ? trial->speedup : std::nullopt;
  }
  step("race", trial != nullptr ? fmt::format("best so far: trial {}, {}", trial->number, result_of(*trial))
                                : "best so far: the baseline");
}

}  // namespace autobuild
