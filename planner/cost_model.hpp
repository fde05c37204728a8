#pragma once

// What a variant costs anywhere in the domain: a Gaussian process over the logarithm of its measured costs.
// It expects a power law in each input, and bends where the measurements say so.

#include "planner/domain.hpp"

namespace autobuild {

struct Belief {
  double mean = 0;    // of the logarithm
  double spread = 0;  // its standard deviation
};

class CostCurve {
 public:
  CostCurve(const Domain& domain, const std::vector<Probe>& probes, size_t variant,
            double Timing::* figure = &Timing::cost);

  bool is_known() const { return !places_.empty(); }
  double mean(const Vector& coordinates) const;
  Belief estimate(const Vector& coordinates) const;

 private:
  struct Shape {
    double bends = 0;  // how far it departs from a power law
    double reach = 1;  // over what distance
    double noise = 0;
  };
  double covariance(const Vector& a, const Vector& b) const;
  Vector whitened(Vector values) const;
  double fit(const Shape& shape);
  void fit_best();

  Matrix places_;
  Vector values_;
  Vector doubts_;  // the standard error that each has besides the noise
  double centre_ = 0;
  Shape shape_;
  Matrix factor_;  // Cholesky's
  Vector weights_;
};

// A curve for each variant. One that was never measured costs more than any other.
std::vector<CostCurve> fit_curves(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                                  double Timing::* figure = &Timing::cost);

}  // namespace autobuild
