#pragma once

#include "tuner/contest.hpp"
#include "tuner/examiner.hpp"

namespace autobuild {

// What a search on a sample showed there.
struct SampledSearch {
  std::string sample;
  std::optional<Speedup> speedup;  // the finalist's
  bool reached_full_input = false;
  std::string failure;  // the finalist's on the full input
};

// The real workload of a tuning that searches on a sample.
class FullInput {
 public:
  // Learns its output and its time, keeps part of the budget for it, and turns the session to the sample.
  FullInput(Session& session, Baseline baseline, Budget& budget, uint64_t seed);

  const SampledSearch& search() const { return search_; }

  // Verifies and times the finalist, if the sample gave a reason to or it `holds` the lock. The verdict is
  // then that of the full input alone.
  void confirm(Verdict& verdict, std::vector<Trial>& trials, std::optional<Entrant> holder);

 private:
  Session& session_;
  Budget& budget_;
  uint64_t seed_;
  std::optional<Examiner> examiner_;
  SampledSearch search_;
};

}  // namespace autobuild
