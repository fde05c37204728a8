#include "tuner/collect/configuration_choice.hpp"

#include <doctest/doctest.h>

#include "tests/tuner/simulation.hpp"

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

TEST_CASE("refinements are added to the recipes for this processor, and differ from seed to seed") {
  std::vector<Configuration> outlines;
  for (const Pick& pick : simulation::outlines()) outlines.push_back(pick.configuration);
  const std::vector<Configuration> common = common_configurations(outlines, common_count);
  const std::vector<Configuration> refined = with_refinements(simulation::spaces(), common, 12, 1);
  CHECK(std::set(refined.begin(), refined.end()).size() == 12);
  for (const Configuration& each : refined) {
    CAPTURE(describe(each));
    CHECK(each.has("target"));
    CHECK(each != outline_of(each));
  }
  CHECK(refined.front().has("heap"));
  CHECK(refined != with_refinements(simulation::spaces(), common, 12, 2));
}

}  // namespace
}  // namespace autobuild
