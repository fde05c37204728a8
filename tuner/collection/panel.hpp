#pragma once

#include "tuner/workshop.hpp"

namespace autobuild {

// Builds every configuration of one program, then times them all in the same shuffled rounds.
class Panel {
 public:
  Panel(Workshop& workshop, const Spaces& spaces, const std::string& baseline_identity)
      : workshop_(workshop), spaces_(spaces), by_identity_{{baseline_identity, baseline_entrant}} {}

  struct Pick {
    Configuration configuration;
    bool common;
  };
  // Builds these side by side.
  void add(const std::vector<Pick>& picks);

  // The first half of the rounds is one set of runs, and the rest is the other.
  void time(int rounds, uint64_t seed, ProgramRecord& record);

 private:
  std::optional<Configuration> repair_of(const Configuration& configuration) const;
  void build(const Arena::Entries& entries);

  Workshop& workshop_;
  const Spaces& spaces_;
  std::vector<Measurement> rows_;
  std::map<std::string, Entrant> by_identity_;
  std::map<size_t, Entrant> twins_;  // row -> the entrant that is timed for it
  bool needs_repair_ = false;
};

}  // namespace autobuild
