#pragma once

// Which configuration to try next.
//
// The first few are the network's picks, in its order. After them a Gaussian process chooses, whose prior
// mean is the network's prediction, and in which configurations are the more alike the more options they
// share. A result moves the estimates of its neighbours, and of two equal estimates the less explored goes
// first.

#include <functional>
#include <optional>
#include <vector>

#include "compilers/configuration.hpp"

namespace autobuild {

struct Pick {
  Configuration configuration;
  double predicted = 0;    // the logarithm of the speed-up, as the network gave it
  double uncertainty = 0;  // the network's
};

// The logarithm of a speed-up, and the standard error of that.
struct Observation {
  Configuration configuration;
  double gain;
  double error;
};

class Search {
 public:
  // The network's picks come first in `space`, `opening` of them.
  static constexpr size_t opening = 5;
  explicit Search(std::vector<Pick> space) : space_(std::move(space)), open_(space_.size(), true) {}

  struct Choice {
    Pick pick;
    double hope;  // the most that any open configuration can plausibly gain
  };
  using Filter = std::function<bool(const Configuration&)>;
  // The best that has been neither observed nor closed, and that `fits`.
  std::optional<Choice> next(const std::vector<Observation>& observations, const Filter& fits = {}) const;

  void close(const Filter& which);

 private:
  std::vector<Pick> space_;
  std::vector<bool> open_;
};

}  // namespace autobuild
