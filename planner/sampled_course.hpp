#pragma once

#include "planner/proving_ground.hpp"
#include "tuner/sampled_input.hpp"

namespace autobuild {

// Runs each variant on a sample of the input's matrix, and gives the timings that the whole would have.
// It leaves half of the time for confirm_on_full_inputs.
class SampledCourse : public Course {
 public:
  // Throws UsageError if the settings' "sample" does not suit a plan.
  SampledCourse(ProvingGround& full, Runner& runner, const std::vector<Values>& variants, uint64_t seed, Observer& observer);

  Probe measure(const Values& input, const std::vector<size_t>& variants) override;
  bool is_running(size_t variant) const override { return full_.is_running(variant); }
  Seconds time_left() const override { return (full_.time_left() - kept_) / wanted_.fraction; }

 private:
  std::optional<Sampler> sampler_for(size_t variant) const;
  double workers_of(size_t variant) const;

  ProvingGround& full_;
  const Settings& settings_;
  const std::vector<Values>& variants_;
  const SampleSettings& wanted_;
  SampleStore samples_;
  Seconds kept_;
};

// Measures the two best variants of each input in full, the quickest inputs first and as far as the time
// goes. The others keep their distance from the best. Gives the inputs that it did not reach.
std::vector<Values> confirm_on_full_inputs(std::vector<Probe>& probes, Course& full);

}  // namespace autobuild
