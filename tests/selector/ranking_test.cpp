// The parts of the selector that need no network.

#include <doctest/doctest.h>

#include "selector/cross_validation.hpp"
#include "selector/fixed_list.hpp"
#include "selector/preparation.hpp"
#include "tests/selector/synthetic.hpp"

namespace autobuild {
namespace {

const Configuration a{"gcc-12", {{"level", "O2"}}};
const Configuration b{"gcc-12", {{"level", "O3"}}};
const Configuration c{"gcc-12", {{"level", "O3"}, {"target", "host"}}};

Configuration repaired(Configuration configuration) {
  configuration.options["contract"] = "off";
  return configuration;
}

TEST_CASE("a repaired measurement is the outcome of the pick that needed it") {
  ProgramRecord record{
      .program = "p",
      .measurements = {{.configuration = a, .speedup = 1},
                       {.configuration = repaired(a), .speedup = 9},
                       {.configuration = b, .status = TrialStatus::wrong_output, .speedup = 9},
                       {.configuration = c, .status = TrialStatus::wrong_output},
                       {.configuration = repaired(c), .speedup = 2}}};
  const decltype(Example::gains) expected{{a, 0}, {b, std::nullopt}, {c, std::log(2)}};
  CHECK(examples_of({record}).at(0).gains == expected);
  std::ranges::reverse(record.measurements);
  CHECK(examples_of({record}).at(0).gains == expected);
}

TEST_CASE("an input is read as a rank, and clipped") {
  const InputScale scale{"x", {0, 1, 1000}};
  CHECK(scale.read({{"x", 1}}) == 0);
  CHECK(*scale.read({{"x", 0.5}}) == doctest::Approx(*scale.read({{"x", 0}}) / 2));
  CHECK(scale.read({{"x", 1e300}}) == scale.read({{"x", 1000}}));
  CHECK(!scale.read({{"y", 1}}));
}

TEST_CASE("selection finds the planted feature among forty useless ones") {
  const ModelInfo info =
      prepare_model(examples_of(synthetic::records(40, synthetic::planted_winner)), 1).info;
  CHECK(is_among("llvm.planted", info.kept));
  CHECK(is_among("counters.echo", info.kept));
  CHECK(info.kept.size() <= 8);
  CHECK(info.kept.size() + info.dropped.size() == 42);
}

TEST_CASE("later picks cover what the first would miss") {
  const std::vector<Prediction> predictions{{.gain = 0.19, .surprises = {0.2, -0.2}},
                                            {.gain = 0.2, .surprises = {0.2, -0.2}},
                                            {.gain = 0.1, .surprises = {-0.1, 0.1}}};
  CHECK(order_picks(predictions, 5) == std::vector<size_t>{1, 2, 0});
  CHECK(order_picks({{.gain = 1}, {.gain = 3}, {.gain = 2}}, 2) == std::vector<size_t>{1, 2});

  const Examples examples{{.program = "p", .gains = {{a, 0.5}, {b, 0.6}, {c, 0.0}}},
                          {.program = "q", .gains = {{a, 0.1}, {b, 0.1}, {c, 0.3}}}};
  CHECK(fixed_list(examples, {a, b, c}, 5) == std::vector<size_t>{1, 2, 0});
}

TEST_CASE("the fixed list does not credit a configuration with the program that it was measured on") {
  const Examples examples{{.program = "slow baseline", .gains = {{a, 1.5}, {c, 1.4}}},
                          {.program = "fast baseline", .gains = {{a, 0.1}, {b, 0.0}}}};
  CHECK(fixed_list(examples, {a, b, c}, 1) == std::vector<size_t>{0});
}

TEST_CASE("cross-validation hides whole programs, and counts a failed pick as 1") {
  Examples examples;
  for (const double id : {1, 2, 3}) {
    for (const Processor& processor : {synthetic::zen, synthetic::xeon}) {
      examples.push_back(
          {std::to_string(id), processor, {.values = {{"id", id}}}, {{a, std::nullopt}, {b, std::log(2)}}});
    }
  }
  const Learner prefers_the_failure = [](const Examples& training) -> Predictor {
    return [training](const PredictionRequest& request) {
      for (const Example& seen : training) CHECK(seen.features.values != request.features.values);
      return std::vector<Prediction>{{.gain = 1}, {.gain = 0}};
    };
  };
  const Evaluation evaluation = cross_validate(examples, prefers_the_failure, 1);
  CHECK(evaluation.programs == 3);
  CHECK(evaluation.oracle == doctest::Approx(2));
  CHECK(evaluation.network.at(1) == 1);
  CHECK(evaluation.network.at(3) == doctest::Approx(2));
  CHECK(evaluation.fixed_list.at(1) == doctest::Approx(2));
}

}  // namespace
}  // namespace autobuild
