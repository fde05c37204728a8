#include "planner/learn/sample_ranking.hpp"

namespace autobuild {
namespace {

constexpr double too_close = 1.2;
constexpr double largest_fraction = 0.5;

double larger_fraction(double fraction, double nonzeros, const Processor& processor) {
  constexpr double bytes_of_a_nonzero = 12;  // a value and its column
  constexpr double overflow = 1.25;
  double larger = 2 * fraction;
  for (const uint64_t cache : {processor.l2_bytes, processor.l3_bytes}) {
    const double overflowing = overflow * static_cast<double>(cache) / (bytes_of_a_nonzero * nonzeros);
    if (overflowing < 1) larger = std::max(larger, overflowing);
  }
  return std::min(larger, largest_fraction);
}

}  // namespace

Probe rank_on_samples(const MeasureSample& measure, const std::vector<size_t>& variants, double fraction,
                      double nonzeros, const Processor& processor) {
  Probe probe = measure(fraction, variants);
  std::vector<size_t> pair = probe.best_first();
  const double larger = larger_fraction(fraction, nonzeros, processor);
  if (pair.size() < 2 || larger <= fraction ||
      probe.timings.at(pair[1]).cost > too_close * probe.least_cost())
    return probe;
  pair.resize(2);
  const Probe again = measure(larger, pair);
  if (again.timings.size() < 2) return probe;
  // The others were timed only on the first sample, so the two keep their places before them, in their new
  // order.
  const double least = probe.least_cost();
  const double second = probe.timings.at(pair[1]).cost;
  for (const auto& [variant, timing] : again.timings) {
    Timing& kept = probe.timings.at(variant);
    const double cost = std::min(least * timing.cost / again.least_cost(), std::max(second, least * 1.001));
    kept = {cost, kept.seconds * cost / kept.cost, timing.stopped};
  }
  return probe;
}

}  // namespace autobuild
