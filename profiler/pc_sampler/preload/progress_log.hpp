#pragma once

// Notes when the call counters reach their points. All but the constructor is safe in a signal handler.

#include "profiler/pc_sampler/preload/call_counters.hpp"

namespace autobuild {

class ProgressLog {
 public:
  ProgressLog(const Sampling& request, const std::vector<LoadedBinary>& binaries);

  // Reads the counters. Returns whether enough of them have reached their last points to stop the run.
  bool update(double seconds);

  CallCounters& counters() { return counters_; }
  std::span<const RawPassage> passages() const { return passages_; }

 private:
  struct State {
    std::span<const uint64_t> points;  // Those that are still to come.
    uint64_t calls = 0;
    double noted_at = -1;
  };
  void survey(uint32_t counter, uint64_t calls, double seconds);
  void note(uint32_t counter, uint64_t calls, double seconds);

  bool surveys_;
  CallCounters counters_;
  std::vector<State> states_;
  std::vector<RawPassage> passages_;  // It never grows past the capacity that it starts with.
};

}  // namespace autobuild
