#pragma once

// Candidates run in shuffled rounds, and are compared only within a round, so that whatever else
// the machine is doing falls on all of them alike.

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <random>

#include "support/statistics.hpp"

namespace autobuild {

// The baseline is entrant 0, and each trial has its number.
using Entrant = int;
inline constexpr Entrant baseline_entrant = 0;
using Field = std::vector<Entrant>;

// The logarithms of the costs.
using Round = std::map<Entrant, double>;

// Runs an entrant once. Gives its cost, of which less is better, or nothing if the run failed.
using Measure = std::function<std::optional<double>(Entrant)>;

class Race {
 public:
  Race(Measure measure, uint64_t seed) : measure_(std::move(measure)), random_(seed) {}

  // Runs each once, in a random order. Those that fail leave the field.
  void round(Field& field);

  // A run from before the race counts as a round of its own.
  void remember(Entrant entrant, double cost) { rounds_.push_back({{entrant, std::log(cost)}}); }

  // Runs rounds for as long as `go_on(field, rounds so far)` holds and there is a contest.
  // Clear losers leave early. Gives the rest, best first.
  Field heat(Field field, const std::function<bool(const Field&, int)>& go_on);

  // The logarithm of a's speed-up over b, in each round that both ran.
  Sample gains(Entrant a, Entrant b) const;

  // The typical size of the error in one such gain. Nothing until there have been enough rounds.
  std::optional<double> noise() const;
  // The same, judged by the worst tenth of the runs. It is larger where the noise comes in bursts.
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
