#pragma once

#include <cstddef>
#include <vector>

namespace autobuild {

using Sample = std::vector<double>;

// All of these need at least one value.
double mean(const Sample& values);
double median(Sample values);

// The standard deviation of the well-behaved core of a sample, from its median absolute deviation.
double robust_deviation(const Sample& values);

// The median of all pairwise averages: nearly as efficient as the mean, and deaf to outliers.
double hodges_lehmann(const Sample& values);

struct Interval {
  double low;
  double high;
};

// The Wilcoxon signed-rank interval around hodges_lehmann. It assumes only that the values are symmetric
// about their centre, and is exact. It is unbounded if there are too few values for the confidence.
Interval signed_rank_interval(const Sample& values, double confidence);

// Student's interval around the mean. It is unbounded for a single value.
Interval student_interval(const Sample& values, double confidence);

}  // namespace autobuild
