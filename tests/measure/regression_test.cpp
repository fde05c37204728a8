
#include <doctest/doctest.h>

#include "tests/measure/noise.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

namespace {

int failed_checks(double truth, const Speedup& locked, int most_pairs, int checks) {
  int failed = 0;
  for (int seed = 0; seed < checks; ++seed) failed += fails_check(truth, locked, most_pairs, seed) ? 1 : 0;
  return failed;
}

}  // namespace

TEST_CASE("noise alone fails a check at most once in 100") {
  for (const Speedup& locked : {Speedup{1.03, 1.015, 1.045}, {1.1, 1.07, 1.13}, {2, 1.9, 2.1}})
    CHECK(failed_checks(locked.estimate, locked, 64, 100) <= 1);
}

TEST_CASE("a vanished gain of 10% fails a check at least 90 times in 100") {
  CHECK(failed_checks(1, {1.1, 1.07, 1.13}, 64, 100) >= 90);
}

TEST_CASE("a gain that has only shrunk is not gone") {
  CHECK(failed_checks(1.1, {2, 1.9, 2.1}, 64, 50) == 0);
}

TEST_CASE("a clear answer ends the check early, and a failed run ends it at once") {
  int runs = 0;
  const auto always = [](int /*pairs*/) { return true; };
  const auto twice_as_fast = [&](TrialId id) { return ++runs, id == baseline_id ? 2.0 : 1.0; };
  CHECK(retest_gain(twice_as_fast, 1, {2, 2, 2}, 1, always)->confirmed);
  CHECK(runs == 32);
  const auto fails = [](TrialId id) { return id == baseline_id ? std::optional(1.0) : std::nullopt; };
  CHECK_FALSE(retest_gain(fails, 1, {2, 2, 2}, 1, always));
}
