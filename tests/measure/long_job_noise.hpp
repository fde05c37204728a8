#pragma once

// A job of 40 s on a machine whose speed drifts, and confirmations that are simulated with it.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "measure/timing/interleaved_confirmation.hpp"
#include "measure/timing/long_confirmation.hpp"

namespace autobuild::simulation {

// The machine's speed wanders by 4% over a minute. It has bursts of a few seconds a sixth of the time, and
// spells of a minute, a quarter slower, a tenth of the time. Each process also has a speed of its own.
class DriftingMachine {
 public:
  explicit DriftingMachine(uint64_t seed) : random_(seed) { wait(200); }

  void wait(double seconds) {
    for (const double end = clock_ + seconds; clock_ < end;) step(1);
  }
  // The time that each of these pieces of work takes, in one process.
  Vector run(const Vector& work) {
    const double own = std::exp(0.01 * normal_(random_));
    Vector times;
    for (const double piece : work) {
      const double start = clock_;
      for (int quarter = 0; quarter < 4; ++quarter) step(own * piece / 4 * slowness());
      times.push_back(clock_ - start);
    }
    return times;
  }
  // The time of each process's work, if they take turns of these lengths.
  Vector run_in_turns(Vector work, const Vector& slices) {
    Vector times(work.size());
    for (double& left : work) left *= std::exp(0.01 * normal_(random_));
    while (std::ranges::max(work) > 0) {
      for (size_t index = 0; index < work.size(); ++index) {
        const double slow = slowness();
        const double done = std::min(work[index], slices[index] / slow);
        work[index] -= done;
        times[index] += done * slow;
        step(done * slow);
      }
    }
    return times;
  }
  double clock() const { return clock_; }

 private:
  double slowness() { return std::exp(drift_ + burst_ + (in_spell_ ? 0.22 : 0) + 0.03 * normal_(random_)); }
  bool happens(double seconds, double usual_wait) {
    return std::bernoulli_distribution(-std::expm1(-seconds / usual_wait))(random_);
  }
  void step(double seconds) {
    const double kept = std::exp(-seconds / 60);
    drift_ = kept * drift_ + 0.04 * std::sqrt(1 - kept * kept) * normal_(random_);
    if (happens(seconds, burst_ > 0 ? 2.5 : 12.5))
      burst_ = burst_ > 0 ? 0 : std::min(std::exponential_distribution(1 / 0.28)(random_), 0.83);
    if (happens(seconds, in_spell_ ? 60 : 540)) in_spell_ = !in_spell_;
    clock_ += seconds;
  }

  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  double clock_ = 0;
  double drift_ = 0;
  double burst_ = 0;
  bool in_spell_ = false;
};

struct LongTuning {
  double speedup = 1;         // The finalist's real one, on the whole job.
  double part_speedup = 1;    // The same on the job's first twentieth.
  int earlier_runs = 4;       // of the baseline
  double seconds = 110;       // for the confirmation
  bool passes_points = true;  // Otherwise another build stands in for the finalist on the part.
  bool interleaved = false;
  double overrun = 0;  // The seconds by which it may go over.
};

inline Confirmation confirm_interleaved_known(const LongTuning& tuning, uint64_t seed) {
  constexpr double whole = 40;
  constexpr double part = 2;
  DriftingMachine machine(seed);
  const double end = machine.clock() + tuning.seconds;
  const auto measure = [&](double seconds, double speedup) -> Measure {
    return {[](TrialId) { return Cost(); },
            [&machine, &tuning, seconds, speedup](const TrialIds& ids) {
              Vector work;
              Vector slices;
              for (const TrialId id : ids) {
                work.push_back(id == baseline_id ? seconds : seconds / speedup);
                slices.push_back(0.05 * (id == baseline_id ? tuning.part_speedup : 1));
              }
              const Vector times = machine.run_in_turns(work, slices);
              return std::vector<Cost>(times.begin(), times.end());
            }};
  };
  return confirm_interleaved_job({measure(part, tuning.part_speedup),
                                  measure(whole, tuning.speedup),
                                  [&] { return tuning.passes_points; },
                                  {[&] { return Seconds(end - machine.clock()); }, Seconds(part),
                                   Seconds(whole), Seconds(tuning.overrun)}},
                                 1, ~seed)
      .value();
}

inline Confirmation confirm_long_known(const LongTuning& tuning, uint64_t seed) {
  if (tuning.interleaved) return confirm_interleaved_known(tuning, seed);
  constexpr size_t intervals = 20;
  constexpr double interval = 2;
  DriftingMachine machine(seed);
  const Vector baseline(intervals, interval);
  Vector finalist(intervals,
                  interval * (intervals / tuning.speedup - 1 / tuning.part_speedup) / (intervals - 1));
  finalist[0] = interval / tuning.part_speedup;
  const auto run_whole = [&](TrialId id) {
    const Vector times = machine.run(id == baseline_id ? baseline : finalist);
    const bool followed = id == baseline_id || tuning.passes_points;
    return WholeRun{std::reduce(times.begin(), times.end()), intervals * times[0],
                    followed ? times : Vector()};
  };
  std::vector<WholeRun> earlier;
  earlier.reserve(tuning.earlier_runs);
  for (int run = 0; run < tuning.earlier_runs; ++run) earlier.push_back(run_whole(baseline_id));
  machine.wait(120);
  const double end = machine.clock() + tuning.seconds;
  const auto run_part = [&](TrialId id) {
    return intervals * machine.run({(id == baseline_id ? baseline : finalist)[0]})[0];
  };
  return confirm_long_job({run_part,
                           run_whole,
                           [&] { return earlier; },
                           [] { return true; },
                           {[&] { return Seconds(end - machine.clock()); }, Seconds(interval),
                            Seconds(intervals * interval)}},
                          1, ~seed)
      .value();
}

struct LongTally {
  int confirmed = 0;
  int covered = 0;  // How often the reported interval held the real speedup.
};

inline LongTally tally_long(const LongTuning& tuning, uint64_t repeats) {
  LongTally tally;
  for (uint64_t seed = 0; seed < repeats; ++seed) {
    const Confirmation confirmation = confirm_long_known(tuning, seed);
    tally.confirmed += confirmation.confirmed ? 1 : 0;
    tally.covered +=
        confirmation.speedup.low <= tuning.speedup && tuning.speedup <= confirmation.speedup.high ? 1 : 0;
  }
  return tally;
}

}  // namespace autobuild::simulation
