#include "support/numeric/statistics.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cmath>

using namespace autobuild;

TEST_CASE("centres") {
  CHECK(median({4, 1, 3, 2}) == 2.5);
  CHECK(hodges_lehmann({1, 2, 10}) == 3.75);
  CHECK(robust_deviation({1, 2, 3, 4, 1000}) == doctest::Approx(1.4826));
}

TEST_CASE("the interval cuts where the tables of the signed-rank test do") {
  // Powers of two have pairwise averages that all differ. For ten values the critical sums are 8 and 3,
  // so the ends are the ninth and the fourth of those averages.
  const Vector values{1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
  CHECK(signed_rank_interval(values, 0.95).low == 6);
  CHECK(signed_rank_interval(values, 0.99).low == 2.5);
  CHECK(std::isinf(signed_rank_interval({1, 2, 3, 4, 5, 6, 7}, 0.99).low));
  CHECK(signed_rank_interval({1, 2, 3, 4, 5, 6, 7, 8}, 0.99).low == 1);
}

TEST_CASE("of all the ways to sign ten values, at most 5% put zero outside the 95% interval") {
  int misses = 0;
  for (unsigned signs = 0; signs < 1024; ++signs) {
    Vector values;
    for (unsigned bit = 0; bit < 10; ++bit)
      values.push_back(std::pow(1.7, bit) * (((signs >> bit) & 1U) != 0 ? 1 : -1));
    const Interval interval = signed_rank_interval(values, 0.95);
    misses += interval.low > 0 || interval.high < 0 ? 1 : 0;
  }
  CHECK(misses == 50);
}

TEST_CASE("intervals nest around the estimate, and follow a mirrored shift") {
  CHECK(rc::check([] {
    const auto values = *rc::gen::container<Vector>(*rc::gen::inRange<size_t>(8, 40),
                                                    rc::gen::cast<double>(rc::gen::inRange(-1000, 1000)));
    const Interval narrow = signed_rank_interval(values, 0.95);
    const Interval wide = signed_rank_interval(values, 0.99);
    RC_ASSERT(wide.low <= narrow.low && narrow.low <= hodges_lehmann(values));
    RC_ASSERT(wide.high >= narrow.high && narrow.high >= hodges_lehmann(values));
    Vector mirrored;
    for (const double value : values) mirrored.push_back(7 - value);
    RC_ASSERT(signed_rank_interval(mirrored, 0.95).low == 7 - narrow.high);
  }));
}

TEST_CASE("Student's interval is that of the tables") {
  // Their standard errors are 1 and the root of 1/2.
  CHECK(student_interval({-1, 1}, 0.95).high == doctest::Approx(12.706).epsilon(1e-3));
  CHECK(student_interval({1, 2, 3, 4, 5}, 0.99).low ==
        doctest::Approx(3 - 4.604 * std::sqrt(0.5)).epsilon(1e-3));
  CHECK(std::isinf(student_interval({1}, 0.95).high));
}
