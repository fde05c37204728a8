// The parts of the selector that need no network.

#include <doctest/doctest.h>

#include "selector/model/similarity.hpp"
#include "selector/training/fixed_list.hpp"
#include "selector/training/preparation.hpp"
#include "support/text/text.hpp"
#include "tests/selector/synthetic.hpp"

namespace autobuild {
namespace {

using synthetic::a;
using synthetic::b;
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

TEST_CASE("a row without the baseline's semantics teaches no gain that is no longer offered") {
  const Configuration other_heap{"gcc-12", {{"level", "O3"}, {"heap", "mimalloc"}}};
  ProgramRecord record{.program = "p"};
  for (const Configuration& configuration : {a, b, c, other_heap})
    record.measurements.push_back({.configuration = configuration, .speedup = 2, .keeps_semantics = false});
  const auto teaches = [&](const Configuration& configuration) {
    return examples_of({record}).at(0).gains.contains(configuration);
  };
  record.features.values["llvm.float_share"] = 0;
  CHECK(teaches(c));
  CHECK(!teaches(other_heap));
  // In a program with floating-point work, a new target brought fused multiply-add.
  record.features.values["llvm.float_share"] = 0.3;
  CHECK(!teaches(c));
  record.measurements.push_back({.configuration = repaired(c), .speedup = 2, .keeps_semantics = false});
  CHECK(teaches(c));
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

TEST_CASE("only the common rows with two sets are scored, and a failure among them is no gain") {
  const ProgramRecord record{
      .program = "p",
      .measurements = {{.configuration = a, .speedup = 2, .common = true, .sets = Sets{1, 4}},
                       {.configuration = b, .status = TrialStatus::crashed, .common = true},
                       {.configuration = c, .speedup = 9, .sets = Sets{9, 9}}}};
  const Example example = examples_of({record}).at(0);
  CHECK(example.gains.size() == 3);
  CHECK(example.sets == std::map<Configuration, Sets>{{a, {0, std::log(4)}}, {b, {0, 0}}});
}

TEST_CASE("the nearest processor type is its own, or else goes by vendor and then instruction sets") {
  Processor wider = synthetic::zen;
  wider.model = 17;
  wider.isa.insert("avx512f");
  const std::vector known{synthetic::xeon, synthetic::zen, wider};
  for (const Processor& each : known) CHECK(nearest_processor(each, known).type() == each.type());
  Processor newer = wider;
  newer.model = 2;
  CHECK(nearest_processor(newer, known).type() == wider.type());
  CHECK(nearest_processor(newer, {synthetic::xeon, synthetic::zen}).type() == synthetic::zen.type());
  CHECK(ModelInfo{.processors = known}.stand_in_for(newer) == wider.type());
  CHECK(ModelInfo{.processors = known}.stand_in_for(wider).empty());
}

TEST_CASE("programs are alike by the features that the new one has") {
  const std::vector<InputScale> scales{{"x", {0, 1}}, {"y", {0, 1}}};
  const std::map<std::string, Vector> places{{"high", {1.7, 1.7}}, {"low", {-1.7, 0}}, {"middle", {1, 0}}};
  CHECK(nearest_programs(scales, {.values = {{"x", 1}}}, places, 2) == Words{"high", "middle"});
}

}  // namespace
}  // namespace autobuild
