#pragma once

#include "tuner/session.hpp"
#include "tuner/verification/reference.hpp"

namespace autobuild {

// What a run of the session left in the tree and on its streams.
Outputs outputs_of(Session& session, const RunResult& run);

// Runs the experiments of verification/experiment.hpp on one workload, and has the reference learn its masks.
class Experimenter {
 public:
  // A plain run takes `run_time`, and an experiment may take `limit`.
  Experimenter(Session& session, Reference& reference, Subject baseline, std::string command,
               Seconds run_time, Seconds limit)
      : session_(session),
        reference_(reference),
        subject_(std::move(baseline)),
        command_(std::move(command)),
        run_time_(run_time),
        limit_(limit) {}

  // The reference must have its plain runs. Says whether something in the output seems to be random.
  bool learn_masks();

 private:
  struct Round {
    Reference::Signs signs;
    bool complete = false;  // the program survived every experiment
  };
  Round run_round(Departure departure);
  std::optional<bool> run(Experiment experiment, Departure departure);
  void link_dynamically();

  Session& session_;
  Reference& reference_;
  Subject subject_;
  std::string command_;
  Seconds run_time_;
  Seconds limit_;
  long clock_readings_ = 0;
};

}  // namespace autobuild
