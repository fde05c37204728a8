#pragma once

#include "measure/run/project_tests.hpp"
#include "tuner/pgo/pgo_trainer.hpp"
#include "tuner/trials/trial_runner.hpp"

namespace autobuild {

// The executor that builds and runs trials on this machine, in the project's workspace. It makes PGO data
// when a trial needs it.
class LocalExecutor : public TrialExecutor {
 public:
  LocalExecutor(const PreparedProject& project, SearchSpace& search_space, const Budget& budget,
                Observer& observer, const Profile& profile = {});

  std::map<TrialId, BuildOutcome> build(const Entries& entries, Seconds limit) override;
  Outcome run(TrialId id, std::optional<double> lost_at) override { return runner_.run(id, lost_at); }
  Outcome estimate(TrialId id, std::optional<double> lost_at) override {
    return runner_.estimate(id, lost_at);
  }
  std::optional<WholeRunCosts> whole_run_costs() const override;
  Outcome run_followed(TrialId id) override { return runner_.run_followed(id); }
  std::vector<WholeRun> earlier_whole_runs() const override { return runner_.earlier_whole_runs(); }
  bool can_run_part(TrialId id) const override { return runner_.can_run_part(id); }
  bool interleaves() const override { return project_.verified.value().interleaves(); }
  std::optional<std::vector<Outcome>> run_interleaved(const std::vector<Entrant>& entrants,
                                                      RunKind kind) override {
    return runner_.run_interleaved(entrants, kind);
  }
  int runs_to_time_functions() const override { return runner_.runs_to_time_functions(); }
  bool times_files() const override { return runner_.times_files(); }
  FileSamples file_samples(TrialId id) const override { return runner_.file_samples(id); }
  std::string test(TrialId id) override;
  Seconds test_estimate() const override { return tests_ != nullptr ? tests_->duration() : Seconds(0); }
  void release(TrialId id) override;
  Seconds build_estimate(const Configuration& configuration) const override;
  void require_whole_build(TrialId id) override { must_be_whole_.insert(id); }
  bool is_whole(TrialId id) const override { return !hot_only_.contains(id); }
  Seconds whole_build_estimate(const Configuration& configuration) const override;
  size_t parallel_builds() const override { return project_.builder->parallel_builds(); }
  Seconds time_spent() const override { return budget_.spent(); }
  Seconds time_left() const override { return budget_.left(); }

  BaselineRuns baseline_runs() const;
  TrialRunner& runner() { return runner_; }
  void require(const ProjectTests& tests) { tests_ = &tests; }
  // Lets trials build only these parts, or makes them build the whole project if there are none.
  void build_only(HotParts parts) { hot_parts_ = std::move(parts); }
  // Makes the compilers write the remarks that code_of_functions reads.
  void keep_remarks() { keeps_remarks_ = true; }
  // Says that builds have fewer cores than the baseline's had, and may take this many times as long.
  void set_build_slowdown(double factor) { build_slowdown_ = factor; }
  // See PgoTrainer::exchange_data.
  void exchange_pgo_data(const fs::path& shared) const { pgo_trainer_.exchange_data(shared); }
  Recipe recipe_of(const Configuration& configuration) const { return pgo_trainer_.recipe_of(configuration); }
  // It is unknown if a training run counted only the hot sources, or a part of the job.
  CodeReach training_reach() const {
    return trained_hot_only_ || project_.part ? CodeReach() : pgo_trainer_.reach();
  }

 private:
  // One of the builds that run side by side: a trial's own build, or the instrumented build that the trial
  // waits for.
  struct Step {
    TrialId id;
    Configuration configuration;
    std::optional<PgoTrainer::Stage> stage;

    const Configuration& built() const { return stage ? stage->configuration : configuration; }
  };
  // How much of the project a build compiles: all, the hot sources, or only those whose flags changed.
  enum class Extent { whole, hot, changed };
  bool builds_hot_only(const Configuration& configuration) const;
  Seconds build_time_limit(const Configuration& configuration) const;
  BuildOrder order_for(const Step& step) const;
  std::vector<BuildOutcome> compile(const std::vector<Step>& steps, Seconds deadline);
  bool build_stand_in(TrialId id);
  void train(const Step& step, Seconds deadline, BuildOutcome& outcome);
  void blame_toolchain(const Step& step, Seconds deadline, BuildOutcome& outcome);
  std::string identity_of(const Step& step, const BuildResult& result) const;
  std::string hot_identity_of(const Step& step, const BuildResult& result);
  std::string lacking_in_binaries(const Step& step);
  Seconds usual_time(const Configuration& configuration, Extent extent) const;

  const PreparedProject& project_;
  SearchSpace& search_space_;
  TrialRunner runner_;
  Observer& observer_;
  const Budget& budget_;
  PgoTrainer pgo_trainer_;
  const ProjectTests* tests_ = nullptr;
  Seconds longest_build_{};
  double build_slowdown_ = 1;
  std::set<std::string> hot_functions_;
  HotParts hot_parts_;
  HotSources hot_sources_;
  std::set<TrialId> hot_only_;  // The trials whose builds hold some of the baseline's objects.
  std::set<TrialId> must_be_whole_;
  bool trained_hot_only_ = false;
  bool keeps_remarks_ = false;
  std::map<TrialId, Configuration> configurations_;
  // For each trial that is built, the options that all its objects share.
  std::map<TrialId, Configuration> objects_;
  // By toolchain, by whether LTO was used, and by the extent of the build. The times are those on all cores.
  std::map<std::tuple<std::string, bool, Extent>, Vector> build_times_;
  std::set<std::string> proven_;  // the toolchains that have built the project
  std::set<std::string> unconfigurable_;
};

}  // namespace autobuild
