#pragma once

// A Gaussian process over configurations. Its prior comes from the network's predictions and the option
// table, and it learns from this tuning's trials.

#include <Eigen/Core>

#include "selector/surrogate/kernel.hpp"
#include "support/numeric/statistics.hpp"

namespace autobuild {

class Surrogate {
 public:
  struct Evidence {
    Point point;
    double gain;
    double error;
  };
  // A search for the best has no use for the size of a large loss, and softens it.
  enum class Losses { softened, exact };
  Surrogate(std::vector<Evidence> evidence, const std::vector<Point>& candidates,
            Losses losses = Losses::softened);

  // By how much a candidate is expected to beat the best trial so far, where a loss counts as zero.
  double expected_improvement(size_t candidate) const;

  // The posterior mean of any point's gain.
  double expected_gain(const Point& point) const;

  // Updates the posterior as if the candidate had been tried and had given its expected gain, so that one
  // batch does not hold several trials that would show the same thing.
  void assume_tried(size_t candidate);

 private:
  // The posterior at each point. Each observation adds a column to the covariance's Cholesky factor.
  struct Posterior {
    Scales scales;
    Eigen::VectorXd means;
    Eigen::VectorXd variances;
    Eigen::MatrixXd factor;  // A row for each point, and a column for each observation.
    Vector deviations;       // The standard deviation of each observation, given the earlier ones.
    Vector innovations;      // Each observation's difference from its mean, in those deviations.
    double log_likelihood = 0;
  };
  Posterior fit(const std::vector<Evidence>& evidence, size_t points, const Scales& scales) const;
  Scales likeliest_scales(const std::vector<Evidence>& evidence) const;
  void condition(Posterior& posterior, Eigen::Index seen, double gain, double error) const;

  std::vector<Point> points_;  // the evidence, then the candidates
  Eigen::Index first_candidate_;
  Posterior posterior_;
  double best_ = 0;
};

}  // namespace autobuild
