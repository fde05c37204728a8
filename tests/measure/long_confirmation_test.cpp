#include <doctest/doctest.h>

#include "measure/timing/regression_test.hpp"
#include "tests/measure/long_job_noise.hpp"

using namespace autobuild;
using namespace autobuild::simulation;

TEST_CASE("a long job that is no faster gives a false gain at most once in 100") {
  CHECK(tally_long({}, 400).confirmed <= 4);
  CHECK(tally_long({.earlier_runs = 2, .passes_points = false}, 200).confirmed <= 2);
}

TEST_CASE("a gain in the first part of a long job alone is seldom taken for a gain in the whole") {
  CHECK(tally_long({.part_speedup = 1.3}, 400).confirmed <= 4);
  CHECK(tally_long({.part_speedup = 1.3, .interleaved = true}, 200).confirmed <= 2);
}

TEST_CASE("a long job's gain is confirmed, and the interval holds that of the whole job") {
  for (const double part_speedup : {1.3, 1.8}) {
    const LongTally tally = tally_long({.speedup = 1.3, .part_speedup = part_speedup}, 200);
    CHECK(tally.confirmed >= 100);
    CHECK(tally.covered >= 180);
  }
}

TEST_CASE("interleaved pairs confirm a long job's small gain, and no gain where there is none") {
  CHECK(tally_long({.interleaved = true}, 200).confirmed <= 2);
  CHECK(tally_long({.passes_points = false, .interleaved = true}, 100).confirmed <= 1);
  const LongTally tally = tally_long({.speedup = 1.1, .part_speedup = 1.1, .interleaved = true}, 200);
  CHECK(tally.confirmed >= 160);
  CHECK(tally.covered >= 180);
}

TEST_CASE("a gain that only lacks another whole pair is confirmed a little over the budget") {
  const auto confirmed = [](double speedup, double part_speedup, double overrun) {
    return tally_long({.speedup = speedup,
                       .part_speedup = part_speedup,
                       .seconds = 150,
                       .interleaved = true,
                       .overrun = overrun},
                      200)
        .confirmed;
  };
  CHECK(confirmed(1.05, 1.05, 100) >= confirmed(1.05, 1.05, 0) + 20);
  CHECK(confirmed(1, 1.3, 100) <= 2);
}

TEST_CASE("a check of a long job fails for a large gain that has gone, and not for one that is intact") {
  const Speedup locked{1.3, 1.2, 1.4};
  int intact = 0;
  int gone = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    intact += gain_is_gone(confirm_long_known({.speedup = 1.3, .part_speedup = 1.3}, seed), locked) ? 1 : 0;
    gone += gain_is_gone(confirm_long_known({.seconds = 400}, seed), locked) ? 1 : 0;
  }
  CHECK(intact <= 1);
  CHECK(gone >= 30);
}
