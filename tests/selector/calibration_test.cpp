#include "selector/model/calibration.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace autobuild {
namespace {

TEST_CASE("an interval holds nine in ten skewed errors, both where they are small and where they are large") {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random(seed);
    const auto error_at = [&](double input) {
      return (input > 0 ? 0.3 : 0.06) * (std::exponential_distribution()(random) - 0.7);
    };
    Matrix descriptions;
    Vector errors;
    for (int row = 0; row < 8000; ++row) {
      descriptions.push_back({row % 2 == 0 ? -1.0 : 1.0, std::normal_distribution()(random)});
      errors.push_back(error_at(descriptions.back().front()));
    }
    const Calibration calibration = calibrate(descriptions, errors);
    for (const double input : {-1, 1}) {
      const Interval interval = calibration.around(1, {input, 0});
      int held = 0;
      for (int draw = 0; draw < 2000; ++draw) {
        const double gain = 1 + error_at(input);
        held += interval.low <= gain && gain <= interval.high ? 1 : 0;
      }
      CAPTURE(seed);
      CHECK(held > 1600);
      CHECK(held < 1960);
    }
  }
}

}  // namespace
}  // namespace autobuild
