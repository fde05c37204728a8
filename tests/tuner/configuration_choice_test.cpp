#include "tuner/collect/configuration_choice.hpp"

#include <doctest/doctest.h>

namespace autobuild {
namespace {

TEST_CASE("further rows go where the model is least sure, but not to near copies or to what is measured") {
  const Configuration measured{"gcc-12", {{"level", "O2"}}};
  const Configuration doubtful{"clang-19", {{"level", "O3"}, {"polly", "on"}}};
  const Configuration near_copy = doubtful.with({"lto", "on", ""});
  const Configuration other{"gcc-12", {{"level", "O3"}, {"pgo", "on"}}};
  const std::vector space{measured, near_copy, other, doubtful};
  const std::vector<Prediction> predictions{
      {.uncertainty = 9}, {.uncertainty = 0.4}, {.uncertainty = 0.2}, {.uncertainty = 0.5}};
  CHECK(least_certain(space, predictions, {measured}, 1) == std::vector{doubtful});
  CHECK(least_certain(space, predictions, {measured}, 9) == std::vector{doubtful, other, near_copy});
}

}  // namespace
}  // namespace autobuild
