#pragma once

#include "tuner/search/strategy.hpp"
#include "tuner/trials/trial.hpp"

namespace autobuild {

// What a worker tells the others of one of its trials. A later report replaces an earlier one.
struct TrialReport {
  std::string worker;
  Observation observation;     // Its configuration is known from the start.
  std::optional<Trial> trial;  // It is absent while the trial is in progress.
  fs::path log;
};

// How the workers of one search tell each other what they try and find. Each worker has its own object.
class SharedTrials {
 public:
  virtual ~SharedTrials() = default;
  // Reports that a trial of the configuration is in progress, unless some worker has claimed it before.
  virtual bool claim(const Configuration& configuration) = 0;
  virtual void report(const Trial& trial, const Observation& observation) = 0;
  // The other workers' reports since the last call.
  virtual std::vector<TrialReport> read_news() = 0;
  // Says that the reported trial has got this number here.
  virtual void note_adoption(const TrialReport& /*report*/, int /*number*/) {}
};

}  // namespace autobuild
