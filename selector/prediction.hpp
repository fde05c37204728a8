#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace autobuild {

// Natural logarithms of the speed-up over the project's own build.
struct Prediction {
  double gain = 0;
  double uncertainty = 0;  // the ensemble's standard deviation
  // What to add to the gain if this program surprises the network as a training program did.
  // One index means the same scenario for every configuration.
  std::vector<double> surprises;
  // For each feature, how much of the lead over the average configuration would go if it were unknown.
  std::map<std::string, double> reasons;
};

// The indices of at most `count` predictions, in the order to try them. The first has the highest gain.
// The runners-up are mostly its near copies, so each later pick is the one that adds most to the expected
// best of the picks so far.
std::vector<size_t> order_picks(const std::vector<Prediction>& predictions, size_t count);

}  // namespace autobuild
