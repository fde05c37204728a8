#pragma once

// Variants whose true times are formulas, run on the noisy machine of the tuner's tests.

#include <nlohmann/json.hpp>

#include "planner/learn/exploration.hpp"
#include "planner/learn/tree_fitting.hpp"
#include "planner/plan.hpp"
#include "project/variants/resolution.hpp"
#include "tests/tuner/simulation.hpp"

namespace autobuild::simulation {

using Times = std::function<Vector(const Values&)>;

class FormulaExecutor : public VariantExecutor {
 public:
  FormulaExecutor(Times times, Seconds budget, uint64_t seed)
      : times_(std::move(times)), left_(budget), noise_(seed) {}

  Probe measure(const Values& input, const std::vector<size_t>& variants) override {
    Probe probe{input, {}};
    for (const size_t variant : variants) {
      const double truth = times_(input)[variant];
      const double time = median({truth * noise_.factor(), truth * noise_.factor(), truth * noise_.factor()});
      const double limit = losing_factor(input) * probe.least_cost() + 0.05;
      probe.timings[variant] = {std::min(time, limit), std::min(time, limit), time > limit};
      left_ -= Seconds(time > limit ? limit : 3 * time);
    }
    return probe;
  }
  bool is_running(size_t /*variant*/) const override { return true; }
  Seconds time_left() const override { return left_; }

 private:
  Times times_;
  Seconds left_;
  Noise noise_;
};

inline Plan plan_for(const std::string& settings, const Times& times, uint64_t seed,
                     Seconds budget = Seconds(600)) {
  Plan plan{.settings = parse_settings(parse_json(settings, "here"), "here")};
  plan.variants = combinations(plan.settings);
  plan.factors.assign(plan.variants.size(), 1);
  FormulaExecutor executor(times, budget, seed);
  plan.probes = explore(plan.domain(), plan.variants.size(), executor, 50, seed).probes;
  plan.tree = fit_tree(plan.domain(), fit_curves(plan.domain(), plan.probes, plan.variants.size()));
  return plan;
}

inline constexpr const char* one_input =
    R"({"run": "./a {v} {n}", "variants": {"v": ["small", "large"]}, "inputs": {"n": {"min": 16, "max": 16384, "scale": "log"}}})";

// They cross at n = 1000.
inline Vector quadratic_and_linear(const Values& input) {
  const double n = number_in(input, "n") / 1000;
  return {0.002 + 0.03 * n * n, 0.022 + 0.01 * n};
}

}  // namespace autobuild::simulation
