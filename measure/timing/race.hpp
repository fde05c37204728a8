#pragma once

// A race runs builds in shuffled rounds, and compares them only within a round, so that other work on the
// machine affects all of them alike.

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <random>

#include "support/numeric/statistics.hpp"

namespace autobuild {

// Identifies a build in a race. The baseline is 0, and each trial has its number.
using Entrant = int;
inline constexpr Entrant baseline_entrant = 0;
using Field = std::vector<Entrant>;

// The log cost of each build in one round.
using Round = std::map<Entrant, double>;

// Runs a build once. Returns its cost, where less is better, or nothing if the run failed.
using Measure = std::function<std::optional<double>(Entrant)>;

class Race {
 public:
  Race(Measure measure, uint64_t seed) : measure_(std::move(measure)), random_(seed) {}

  // Runs each build once, in a random order. A build that fails is removed from the list.
  void round(Field& field);

  // A run from before the race counts as a round of its own.
  void remember(Entrant entrant, double cost) { rounds_.push_back({{entrant, std::log(cost)}}); }

  // Runs rounds while more than one build is left and `go_on(builds left, rounds so far)` holds. Clear losers
  // drop out early. Returns the others, the fastest first.
  Field heat(Field field, const std::function<bool(const Field&, int)>& go_on);

  // The logarithm of a's speed-up over b, in each round that both ran.
  Sample gains(Entrant a, Entrant b) const;

  // The typical error of one such gain. There is no estimate until enough rounds have run.
  std::optional<double> noise() const;
  // The same error, estimated from the worst tenth of the runs. It is larger if the noise comes in bursts.
  std::optional<double> wild_noise() const;

  const std::vector<Round>& rounds() const { return rounds_; }

 private:
  Sample changes() const;
  void rank(Field& field) const;
  bool has_clearly_lost(Entrant entrant, Entrant leader, double noise) const;

  Measure measure_;
  std::mt19937_64 random_;
  std::vector<Round> rounds_;
};

}  // namespace autobuild
