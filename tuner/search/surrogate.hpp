#pragma once

// A Gaussian process over configurations. It starts from the network's predictions and the option table's
// odds, and learns from this tuning's trials.

#include "selector/matrix.hpp"
#include "tuner/search/point.hpp"

namespace autobuild {

class Surrogate {
 public:
  struct Evidence {
    Point point;
    double gain;
    double error;
  };
  Surrogate(std::vector<Evidence> evidence, const std::vector<Point>& candidates);

  // By how much a candidate is expected to beat the best so far, counting a loss as nothing.
  double expected_improvement(size_t candidate) const;

  // The gain that the evidence leads one to expect of any point.
  double expected_gain(const Point& point) const;

  // As if the candidate had been tried and gave what was expected, so that a batch does not ask one question
  // twice.
  void assume_tried(size_t candidate);

 private:
  // Each observation leaves a column of the covariance's Cholesky factor.
  struct Beliefs {
    Scales scales;
    Vector means;
    Vector variances;
    Matrix factor;   // a row for each point
    Vector spreads;  // for each observation
    Vector surprises;
    double log_likelihood = 0;
  };
  Beliefs fit(const std::vector<Evidence>& evidence, size_t points, const Scales& scales) const;
  Scales likeliest_scales(const std::vector<Evidence>& evidence) const;
  void condition(Beliefs& beliefs, size_t seen, double gain, double error) const;

  std::vector<Point> points_;  // the evidence, then the candidates
  size_t first_candidate_;
  Beliefs beliefs_;
  double best_ = 0;
};

}  // namespace autobuild
