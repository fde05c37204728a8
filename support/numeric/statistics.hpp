#pragma once

#include <cstddef>
#include <vector>

#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

// All of these need at least one value.
double mean(const Vector& values);
double standard_error(const Vector& values);
double median(Vector values);

// A standard deviation that ignores outliers, estimated from the median absolute deviation.
double robust_deviation(const Vector& values);

// The median of all pairwise averages. It is nearly as efficient as the mean, and robust against outliers.
double hodges_lehmann(const Vector& values);

struct Interval {
  double low;
  double high;
};

// The Wilcoxon signed-rank interval around hodges_lehmann. It assumes only that the values are symmetric
// about their centre, and is exact. It is unbounded if there are too few values for the confidence.
Interval signed_rank_interval(const Vector& values, double confidence);

// How many standard errors a two-sided Student interval reaches to each side.
double student_quantile(double degrees_of_freedom, double confidence);

// Student's interval around the mean. It is unbounded for a single value.
Interval student_interval(const Vector& values, double confidence);

// The expected value of max(X, 0) for a normal X, which is the expected improvement of Bayesian optimisation.
double expected_excess(double mean, double deviation);

}  // namespace autobuild
