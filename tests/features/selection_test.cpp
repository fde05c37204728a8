#include "features/selection.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t programs = 40;

std::vector<FeatureRow> random_rows(const Words& names) {
  std::mt19937 random(1);
  std::vector<FeatureRow> rows(programs);
  for (size_t i = 0; i < programs; ++i) {
    rows[i].program = std::to_string(i);
    for (const std::string& name : names)
      rows[i].features.values[name] = static_cast<double>(random() % 1000);
  }
  return rows;
}

// Each feature takes its worth off every program's loss.
FeatureScorer scorer_with(const std::map<std::string, double>& worth) {
  return [worth](const Words& features) {
    double loss = 1;
    for (const std::string& feature : features) loss -= worth.contains(feature) ? worth.at(feature) : 0;
    return std::vector<double>(programs, loss);
  };
}

TEST_CASE("selection gives a reason for each feature that it drops") {
  auto rows = random_rows({"llvm.best", "llvm.good", "llvm.noise", "llvm.rare"});
  for (size_t i = 0; i < programs; ++i) {
    auto& values = rows[i].features.values;
    values["llvm.constant"] = 7;
    values["llvm.twin"] = std::exp(-values["llvm.good"] / 50);
    if (i >= 29) values.erase("llvm.rare");
  }
  const auto scorer =
      scorer_with({{"llvm.best", 0.3}, {"llvm.good", 0.2}, {"llvm.twin", 0.1}, {"llvm.rare", 0.1}});
  const FeatureSelection selection = select_features(rows, scorer);
  CHECK(selection.kept == Words{"llvm.best", "llvm.good"});
  CHECK(selection.dropped ==
        std::map<std::string, std::string>{{"llvm.constant", "constant"},
                                           {"llvm.noise", "irrelevant"},
                                           {"llvm.rare", "only 29 of the 30 programs needed have it"},
                                           {"llvm.twin", "redundant with llvm.good"}});
  CHECK(is_among("llvm.rare", select_features(rows, scorer, {.fewest_programs = 29}).kept));
}

TEST_CASE("selection counts programs, not their rows") {
  auto rows = random_rows({"llvm.best"});
  for (size_t i = 0; i < programs; ++i) rows[i].program = std::to_string(i / 2);
  CHECK(select_features(rows, scorer_with({{"llvm.best", 0.5}})).kept.empty());
}

TEST_CASE("selection keeps the best of each source and two counters, even if they do harm") {
  auto rows = random_rows({"build.a", "kernel.a", "kernel.b", "counters.a", "counters.c", "counters.d"});
  for (FeatureRow& row : rows) {
    row.features.values["counters.b"] = row.features.values["llvm.a"] = row.features.values["counters.a"];
  }
  const auto scorer =
      scorer_with({{"kernel.a", -0.2}, {"kernel.b", -0.1}, {"counters.c", -0.2}, {"counters.d", -0.1}});
  CHECK(select_features(rows, scorer).kept ==
        Words{"build.a", "counters.a", "counters.d", "kernel.b", "llvm.a"});
}

TEST_CASE("selection does not believe a gain that one program makes") {
  const auto scorer = [](const Words& features) {
    std::vector<double> losses(programs, is_among("llvm.best", features) ? 0.5 : 1);
    if (is_among("llvm.lucky", features)) losses[0] = 0;
    return losses;
  };
  CHECK(select_features(random_rows({"llvm.best", "llvm.lucky"}), scorer).kept == Words{"llvm.best"});
}

}  // namespace
}  // namespace autobuild
