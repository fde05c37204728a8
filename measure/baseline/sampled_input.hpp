#pragma once

#include <memory>

#include "measure/observer.hpp"
#include "measure/run/runner.hpp"
#include "sparse/sampling/matrix_sample.hpp"

namespace autobuild {

struct SampledInput {
  StandIn stand_in;
  SampleScale scale;
  std::string description;
};

// The matrix file that the run reads, as the settings spell it. It is the value of their file input, or else
// the largest file that the command names. Throws UsageError if there is none.
std::string matrix_of(const Settings& settings, const Values& input, const fs::path& root);

// Adds the matrices that are to be sampled to the settings' "data", so that no trial has to copy them.
void share_matrices(Settings& settings, const fs::path& root);

// Makes samples of matrices in the runner's workspace, and keeps them so that each is made only once.
class SampleStore {
 public:
  SampleStore(Runner& runner, uint64_t seed, Observer& observer)
      : runner_(runner), seed_(seed), observer_(observer) {}

  // Without a `sampler`, the usual one is taken. If the baseline, which must be built, fails on
  // such a sample, a square sample is taken instead.
  const SampledInput& sample_of(const Values& input, double fraction, std::optional<Sampler> sampler);

  const MatrixShape& shape_for(const Values& input);

 private:
  const SparseMatrix& matrix_for(const std::string& file);
  const SampledInput& make(const Values& input, double fraction, Sampler sampler);

  Runner& runner_;
  uint64_t seed_;
  Observer& observer_;
  std::map<std::string, SampledInput> made_;
  std::optional<bool> needs_square_;
  std::string open_file_;
  std::unique_ptr<SparseMatrix> matrix_;
  std::map<std::string, MatrixShape> shapes_;
};

// What the settings' "sample" asks for, on the usual input.
SampledInput search_sample(Runner& runner, uint64_t seed, Observer& observer);

}  // namespace autobuild
