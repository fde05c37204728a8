#pragma once

#include "tuner/arena.hpp"
#include "tuner/toolbox.hpp"
#include "tuner/verifier.hpp"

namespace autobuild {

// The real arena: builds configurations in the session's workspace, training profiles as they are needed.
class Workshop : public Arena {
 public:
  Workshop(Session& session, const Baseline& baseline, Toolbox& toolbox, Verifier& verifier,
           const Budget& budget);

  BuildOutcome build(Entrant entrant, const Configuration& configuration, Seconds limit) override;
  Outcome run(Entrant entrant) override;
  void release(Entrant entrant) override;
  std::optional<Configuration> repair(const Configuration& configuration) const override;
  Seconds build_estimate(const Configuration& configuration) const override;
  Seconds time_left() const override { return budget_.left(); }

  // The flags and the profile that the configuration is built with.
  Recipe recipe_of(const Configuration& configuration) const;

 private:
  struct Order {
    Configuration configuration;
    std::string slot;
    Seconds deadline;
  };
  BuildOutcome compile(const Order& order, const Recipe& recipe);
  BuildOutcome train_profile(const Order& order);
  void blame_toolchain(const Order& order, BuildOutcome& outcome);
  fs::path profile_of(const Configuration& configuration) const;

  Session& session_;
  const Baseline& baseline_;
  Toolbox& toolbox_;
  Verifier& verifier_;
  const Budget& budget_;
  std::map<std::string, Sample> build_times_;  // of the toolchains that have built the project
  bool configure_failed_ = false;
};

// "trial-07": its slot and its log.
std::string trial_name(Entrant entrant);

}  // namespace autobuild
