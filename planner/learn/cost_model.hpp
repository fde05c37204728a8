#pragma once

// Estimates what a variant costs anywhere in the domain, with a Gaussian process over the logarithm of its
// measured costs. The prior is a power law in each input, and the curve bends where the measurements say so.

#include "planner/domain.hpp"

namespace autobuild {

struct CostEstimate {
  double mean = 0;    // The mean of the log cost.
  double spread = 0;  // its standard deviation
};

class CostCurve {
 public:
  CostCurve(const Domain& domain, const std::vector<Probe>& probes, size_t variant,
            double Timing::* figure = &Timing::cost);

  bool is_known() const { return !places_.empty(); }
  double mean(const Vector& coordinates) const;
  CostEstimate estimate(const Vector& coordinates) const;

 private:
  struct Shape {
    // The amplitude of the Matérn kernel, which is how far the curve departs from a power law.
    double bends = 0;
    double reach = 1;  // The kernel's length scale.
    double noise = 0;
  };
  double covariance(const Vector& a, const Vector& b) const;
  double fit(const Shape& shape);
  void fit_best();

  Matrix places_;
  Vector values_;
  Vector doubts_;  // The standard error that each value has besides the noise.
  double centre_ = 0;
  Shape shape_;
  Cholesky factor_;  // Of the covariance among the measured places.
  Vector weights_;
};

// A curve for each variant. One that was never measured costs more than any other.
std::vector<CostCurve> fit_curves(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                                  double Timing::* figure = &Timing::cost);

}  // namespace autobuild
