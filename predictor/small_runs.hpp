#pragma once

#include "lock/locked_builds.hpp"
#include "measure/baseline/sampled_input.hpp"
#include "measure/prepare.hpp"
#include "predictor/question.hpp"
#include "predictor/time_model.hpp"

namespace autobuild {

// A series of smaller forms of the question's input, each about half the size of the next.
class SizeSeries {
 public:
  struct SizedInput {
    double size = 0;
    StandIn stand_in;
  };

  SizeSeries(Runner& runner, const SizeQuestion& question, uint64_t seed, Observer& observer);

  double full_size() const { return full_size_; }
  // The input's name, or "nonzeros".
  std::string unit() const { return question_.size_input.empty() ? "nonzeros" : question_.size_input; }
  size_t sized_inputs() const { return steps_.size(); }
  SizedInput sized(size_t index);

 private:
  const Settings& settings_;
  const SizeQuestion& question_;
  SampleStore samples_;
  double full_size_ = 0;
  Vector steps_;  // Sizes, or shares of the matrix, the smallest first.
};

struct SmallRuns {
  std::vector<SmallRun> runs;
  std::optional<ThreadedRun> threaded;
  std::string uncounted;  // why there were no instrumented runs
};

// Runs ever larger inputs for as long as the time allows, for each of the question's variants. Throws Failure
// if a build or a run fails.
std::vector<SmallRuns> make_small_runs(const PreparedProject& project, const SizeQuestion& question,
                                       SizeSeries& series, LockedBuilds& locked, Seconds time,
                                       Observer& observer);

}  // namespace autobuild
