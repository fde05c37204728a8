#pragma once

#include "measure/baseline/sampled_input.hpp"
#include "planner/learn/variant_timer.hpp"

namespace autobuild {

// Runs each variant on a sample of the input's matrix, and scales the timings up to the whole matrix. It
// leaves half of the time for confirm_on_full_inputs.
class SampledExecutor : public VariantExecutor {
 public:
  // Throws UsageError if the settings' "sample" does not suit a plan.
  SampledExecutor(VariantTimer& full, const PreparedProject& project, const std::vector<Values>& variants,
                  uint64_t seed, Observer& observer);

  Probe measure(const Values& input, const std::vector<size_t>& variants) override;
  bool is_running(size_t variant) const override { return full_.is_running(variant); }
  bool allows(size_t variant, const Values& input) const override { return full_.allows(variant, input); }
  Seconds time_left() const override { return (full_.time_left() - kept_) / wanted_.fraction; }

 private:
  Probe measure_on(const Values& input, double fraction, const std::vector<size_t>& variants);
  std::optional<Sampler> sampler_for(size_t variant) const;
  double workers_of(size_t variant) const;

  VariantTimer& full_;
  const Settings& settings_;
  const Processor& processor_;
  const std::vector<Values>& variants_;
  const SampleSettings& wanted_;
  SampleStore samples_;
  Seconds kept_;
};

// Measures the two best variants on each full input, starting with the quickest inputs, for as long as the
// time lasts. The other variants keep their ratio to the best. Returns the inputs that were not reached.
std::vector<Values> confirm_on_full_inputs(std::vector<Probe>& probes, VariantExecutor& full);

}  // namespace autobuild
