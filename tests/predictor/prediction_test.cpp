#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cmath>

#include "predictor/growth.hpp"
#include "predictor/time_model.hpp"
#include "tests/machines.hpp"

using namespace autobuild;
using doctest::Approx;

namespace {

// Ten sweeps over n lines, with 20 instructions for each, on plain_machine.
SmallRun sweeps(double n) {
  const double bytes = 64 * n;
  const Locality locality{.instructions = 200 * n,
                          .accesses = 10 * n,
                          .reuses = {{0.99 * bytes, 1.01 * bytes, 0, 9 * n}},
                          .first_touches = {0, 0, 0, n}};
  return {{n, locality, n / 64, bytes}, 1e-9 * (100 * n + (bytes > 0x1p21 ? 63 * n : 0) + 1000 * n / 64)};
}

// The same work on a file that it writes once and reads nine times.
SmallRun file_sweeps(double n) {
  return {{n, {.instructions = 200 * n, .accesses = 10 * n}, 0, 1e6, 9 * 64 * n, 64 * n},
          1e-9 * (100 * n + 9 * 64 * n / 5 + 64 * n / 2)};
}

TimeForecast forecast_of(SmallRun (*run)(double), double largest, const Scenario& scenario,
                         const std::optional<ThreadedRun>& threaded = {}) {
  return forecast_time({run(largest / 8), run(largest / 4), run(largest / 2), run(largest)}, threaded,
                       plain_machine(), scenario);
}

}  // namespace

TEST_CASE("a count's law is found from four sizes") {
  CHECK(rc::check([] {
    const Growth law{static_cast<double>(*rc::gen::inRange(0, 500)),
                     static_cast<double>(*rc::gen::inRange(1, 50)), *rc::gen::element(1.0, 2.0),
                     *rc::gen::element(0, 1)};
    const Vector sizes{1000, 2000, 4000, 8000};
    Vector counts;
    for (const double size : sizes) counts.push_back(law.at(size));
    RC_ASSERT(std::abs(fit_growth(sizes, counts, 0.001).at(8e4) / law.at(8e4) - 1) < 0.01);
  }));
  CHECK(fit_growth({1, 2, 4, 8}, {100, 103, 99, 104}, 0.08).at(1e6) == Approx(101.5).epsilon(0.01));
  CHECK(fit_growth({10, 20, 40, 80}, {1020, 2080, 4320, 9280}, 0.005).at(800) == Approx(208000).epsilon(0.1));
  CHECK(fit_growth({10, 20, 40, 80}, {200, 985, 4851, 23894}, 0.01).power == Approx(2.3));
}

TEST_CASE("work that follows no law widens the interval, and its powers are given") {
  const TimeForecast even = forecast_of(file_sweeps, 16000, {160000, plain_machine()});
  const TimeForecast uneven = forecast_of(
      [](double n) {
        SmallRun run = file_sweeps(n);
        if (n == 8000) run.demand.locality.instructions *= 1.6;
        return run;
      },
      16000, {160000, plain_machine()});
  CHECK(even.uneven_powers.empty());
  CHECK(uneven.uneven_powers.size() == 3);
  CHECK(uneven.high / uneven.low > 3 * even.high / even.low);
}

TEST_CASE("a count that depends on the content does not keep the power of its last steps") {
  const auto instructions_at_ten_times = [](const Vector& for_each_byte) {
    std::vector<Demand> known;
    for (const double each : for_each_byte) {
      const double size = 1e5 * std::exp2(known.size());
      known.push_back({size, {.instructions = each * size, .accesses = size}});
    }
    return extrapolate(known, 1.6e7).locality.instructions / 1.6e7;
  };
  CHECK(instructions_at_ten_times({66, 40, 28, 41, 49}) == Approx(49).epsilon(0.1));
  // A square that wobbles as much is still a square.
  CHECK(instructions_at_ten_times({10, 23, 38, 85, 160}) == Approx(1600).epsilon(0.1));
}

TEST_CASE("a prediction sees the cache's end coming, which a straight line cannot") {
  const TimeForecast forecast = forecast_of(sweeps, 16000, {160000, plain_machine()});
  const double truth = sweeps(160000).seconds;
  CHECK(forecast.parts.total() == Approx(truth).scale(0).epsilon(0.2));
  CHECK((forecast.low < truth && truth < forecast.high));
  CHECK(forecast.straight_line < 0.7 * truth);
  CHECK(forecast.parts.page_faults == Approx(0.0025).scale(0));
}

TEST_CASE("a count that only wobbles is not taken to grow") {
  std::vector<Demand> known;
  for (const double lines : {16, 16, 32, 160})
    known.push_back({1e3 * std::exp2(known.size()),
                     {.accesses = 1e6, .first_touches = {0, 0, lines, 16384}},
                     300 + lines / 4,
                     3e6});
  const Demand large = extrapolate(known, 1e6);
  CHECK((large.page_faults == 340 && large.peak_bytes == 3e6));
}

TEST_CASE("in situ wins until the data outgrows memory") {
  const auto both = [](double size) {
    return std::pair(forecast_of(sweeps, 1e6, {size, plain_machine()}),
                     forecast_of(file_sweeps, 1e6, {size, plain_machine()}));
  };
  const auto [in_situ, on_disk] = both(1e8);
  CHECK((!in_situ.outgrows_memory && !on_disk.reads_cold && in_situ.parts.total() < on_disk.parts.total()));
  const auto [paging, cold] = both(1e9);
  CHECK((paging.outgrows_memory && cold.reads_cold && !cold.outgrows_memory &&
         cold.parts.total() < paging.parts.total()));
  CHECK(cold.parts.disk == Approx(9 * 64 / 0.5 + 64 / 0.25).epsilon(0.01));
}

TEST_CASE("threads follow Amdahl's law, up to the machine's threads and its bandwidth") {
  const auto time_with = [](SmallRun (*run)(double), double threads, double on_two) {
    return forecast_of(run, 1e6, {1e6, plain_machine(), threads}, ThreadedRun{2, on_two * run(1e6).seconds})
        .parts.total();
  };
  CHECK(time_with(file_sweeps, 8, 0.6) / file_sweeps(1e6).seconds == Approx(0.2 + 0.8 / 8).epsilon(0.01));
  CHECK(time_with(file_sweeps, 64, 0.6) == time_with(file_sweeps, 8, 0.6));
  CHECK(time_with(sweeps, 8, 0.5) == Approx(10 * 64e6 / 16e9).scale(0).epsilon(0.01));
}

TEST_CASE("another machine's prices change the parts, and widen the interval") {
  auto slow = plain_machine();
  slow.processor.vendor = "slow";
  slow.operation_ns *= 2;
  const TimeForecast here = forecast_of(sweeps, 1e6, {1e7, plain_machine()});
  const TimeForecast there = forecast_of(sweeps, 1e6, {1e7, slow});
  CHECK(there.parts.compute / here.parts.compute == Approx(2).epsilon(0.1));
  CHECK(there.high / there.low > here.high / here.low);
}

TEST_CASE("without counts, the times alone give the growth") {
  const auto square = [](double n) { return SmallRun{{n}, 1e-8 * n * n}; };
  CHECK(forecast_of(square, 8000, {80000, plain_machine()}).parts.total() == Approx(64).epsilon(0.15));
}
