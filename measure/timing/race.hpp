#pragma once

// A race runs builds in shuffled rounds, and compares them only within a round, so that other work on the
// machine affects all of them alike.

#include <cmath>
#include <concepts>
#include <functional>
#include <map>
#include <optional>
#include <random>

#include "support/numeric/statistics.hpp"

namespace autobuild {

// Identifies a build in a race. The baseline is 0, and each trial has its number.
using TrialId = int;
inline constexpr TrialId baseline_id = 0;
using TrialIds = std::vector<TrialId>;

// The log cost of each build in one round.
using Round = std::map<TrialId, double>;

// The cost of a run, where less is better, or nothing if the run failed.
using Cost = std::optional<double>;

// The ways to time builds.
struct Measure {
  // Runs one build once.
  std::function<Cost(TrialId)> alone;
  // Runs the builds in turns, as measure/run/interleaver.hpp describes, and gives their costs in the same
  // order. It may be empty, or return nothing, and they then run one after another.
  std::function<std::optional<std::vector<Cost>>(const TrialIds&)> interleaved;

  template <std::invocable<TrialId> Alone>
  Measure(Alone run, decltype(interleaved) run_interleaved = {})  // NOLINT(google-explicit-constructor)
      : alone(std::move(run)), interleaved(std::move(run_interleaved)) {}
};

class Race {
 public:
  Race(Measure measure, uint64_t seed) : measure_(std::move(measure)), random_(seed) {}

  // Runs each build once, in a random order. A build that fails is removed from the list.
  void round(TrialIds& ids);

  // A run from before the race counts as a round of its own.
  void remember(TrialId id, double cost) { rounds_.push_back({{id, std::log(cost)}}); }

  // Runs rounds while more than one build is left and `go_on(builds left, rounds so far)` holds. Clear losers
  // drop out early. Returns the others, the fastest first.
  TrialIds run_while(TrialIds ids, const std::function<bool(const TrialIds&, int)>& go_on);

  // The build's cost in each round that it ran.
  Vector costs(TrialId id) const;
  // The logarithm of a's speed-up over b, in each round that both ran.
  Vector gains(TrialId a, TrialId b) const;

  // The typical error of one such gain. There is no estimate until enough rounds have run.
  std::optional<double> noise() const;
  // The same error, estimated from the worst tenth of the runs. It is larger if the noise comes in bursts.
  std::optional<double> tail_noise() const;

  const std::vector<Round>& rounds() const { return rounds_; }
  // Whether the latest round was interleaved.
  bool is_interleaved() const { return is_interleaved_; }

 private:
  Vector changes() const;
  Vector changes_in_gains() const;
  void rank(TrialIds& ids) const;
  bool has_clearly_lost(TrialId id, TrialId leader, double noise) const;

  Measure measure_;
  std::mt19937_64 random_;
  std::vector<Round> rounds_;
  bool is_interleaved_ = false;
};

}  // namespace autobuild
