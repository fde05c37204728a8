#pragma once

#include "planner/learn/exploration.hpp"
#include "planner/learn/variant_builds.hpp"

namespace autobuild {

// Times the variants of a real project. Every run is verified against another variant's output on
// the same input, and on each input a build with the project's own flags has that output too. If two variants
// disagree with their own flags, the first one that the settings list and allow there is taken to be right.
class VariantTimer : public VariantExecutor {
 public:
  // Throws Failure if the first variant does not build.
  VariantTimer(const PreparedProject& project, const std::vector<Values>& variants, const Budget& budget,
               uint64_t seed, Observer& observer);

  Probe measure(const Values& input, const std::vector<size_t>& variants) override {
    return measure_on(input, {}, variants);
  }
  // The same, with a sample in place of the input.
  Probe measure_on(const Values& input, const StandIn& stand_in, const std::vector<size_t>& variants);
  bool is_running(size_t variant) const override { return !rejected_.contains(variant); }
  bool allows(size_t variant, const Values& input) const override {
    return is_allowed_on(project_.settings, variants_[variant], input);
  }
  Seconds time_left() const override { return budget_.left() - Seconds(0.5); }

  // From now on there is no budget, and the variants near the best get this many runs.
  void measure_thoroughly(int runs);

  const std::map<size_t, std::string>& rejected() const { return rejected_; }
  const std::vector<Values>& untuned() const { return builds_.untuned(); }
  Words tuned_keys() const { return builds_.tuned_keys(); }
  std::string build_of(size_t variant) const { return builds_.configuration_of(variant); }
  const Coverage& coverage() const { return coverage_; }
  // The inputs on which only one variant finished, and not the first one, so that its output was never
  // verified.
  const std::vector<Values>& unchecked() const { return unchecked_; }

 private:
  using Runs = std::map<size_t, std::vector<Timing>>;
  size_t first_on(const Values& input) const;
  bool agrees_with_own_build(const WorkloadVerifier& verifier, size_t variant, const Values& input);
  Subject subject_of(size_t variant, const Values& input, const StandIn& stand_in = {}) const;
  std::optional<WorkloadVerifier> run_reference(size_t variant, const Values& input, const StandIn& stand_in,
                                                Runs& runs);
  bool run_rival(const WorkloadVerifier& verifier, size_t variant, const Values& input, size_t reference,
                 Runs& runs, std::optional<Seconds> patience = {});
  Probe measure_against_the_first(const Values& input, const StandIn& stand_in,
                                  const std::vector<size_t>& variants, const std::set<size_t>& suspects);
  void reject(size_t variant, const std::string& reason);

  const PreparedProject& project_;
  const std::vector<Values>& variants_;
  Observer& observer_;
  Budget budget_;
  std::mt19937_64 random_;
  VariantBuilds builds_;
  std::map<size_t, std::string> rejected_;
  Coverage coverage_;
  std::vector<Values> unchecked_;
  int rounds_ = 3;
  bool waits_for_a_second_opinion_ = true;
};

}  // namespace autobuild
