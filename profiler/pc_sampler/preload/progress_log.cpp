#include "profiler/pc_sampler/preload/progress_log.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {

ProgressLog::ProgressLog(const Sampling& request, const std::vector<LoadedBinary>& binaries)
    : surveys_(request.mode == Sampling::Mode::survey) {
  constexpr size_t most_surveyed = 1U << 19U;
  counters_.install(binaries,
                    [&](const std::string& name) { return surveys_ || request.points.contains(name); });
  states_.resize(counters_.size());
  size_t points = 0;
  for (size_t counter = 0; counter < states_.size() && !surveys_; ++counter)
    points += (states_[counter].points = request.points.at(counters_.name(counter))).size();
  passages_.reserve(surveys_ ? most_surveyed : points);
}

void ProgressLog::note(uint32_t counter, uint64_t calls, double seconds) {
  if (passages_.size() < passages_.capacity())
    passages_.push_back({counter, static_cast<float>(seconds), calls});
  states_[counter].noted_at = seconds;
}

void ProgressLog::survey(uint32_t counter, uint64_t calls, double seconds) {
  // A count takes a few nanoseconds, so at this rate it slows the program by about a ten-thousandth.
  constexpr double most_calls_per_second = 20000;
  if (static_cast<double>(calls) > most_calls_per_second * (seconds + 2)) return counters_.remove(counter);
  // The notes grow further apart as the run goes on, and as the log fills.
  const double gap = std::ldexp(std::max(0.02, seconds / 100),
                                static_cast<int>(8 * passages_.size() / passages_.capacity()));
  // A point in the middle of this tick's calls is still reached in time by a build that makes a few less.
  if (const State& state = states_[counter]; state.noted_at < 0 || seconds >= state.noted_at + gap)
    note(counter, (state.calls + calls + 1) / 2, seconds);
}

bool ProgressLog::update(double seconds) {
  size_t called = 0;
  size_t finished = 0;
  for (uint32_t counter = 0; counter < states_.size(); ++counter) {
    State& state = states_[counter];
    const uint64_t calls = counters_.calls(counter);
    if (calls == 0 || calls == uncounted) continue;
    if (surveys_ && calls > state.calls) survey(counter, calls, seconds);
    for (; !state.points.empty() && calls >= state.points.front(); state.points = state.points.subspan(1))
      note(counter, state.points.front(), seconds);
    state.calls = calls;
    ++called;
    finished += state.points.empty() ? 1 : 0;
  }
  // A build that inlines some calls reaches their points late, so the first few counters decide.
  return finished >= (called <= 2 ? 1 : 2 + called / 8);
}

}  // namespace autobuild
