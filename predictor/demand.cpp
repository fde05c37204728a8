#include "predictor/demand.hpp"

#include <cmath>
#include <functional>

#include "predictor/growth.hpp"

namespace autobuild {
namespace {

constexpr size_t sizes_for_a_law = 4;

// Extrapolates one count. The curve passes through the last known count, so the law's error matters only
// beyond it. A rise within `noise` counts as no growth.
double grown(const std::vector<Demand>& known, double size, double tolerance, double noise,
             const std::function<double(const Demand&)>& count_of) {
  Vector sizes;
  Vector counts;
  for (const Demand& each : known) {
    sizes.push_back(each.size);
    counts.push_back(count_of(each));
  }
  const auto first = static_cast<ptrdiff_t>(known.size() - std::min(known.size(), sizes_for_a_law));
  if (counts.back() - counts[first] <= noise) return counts.back();
  if (const auto power = irregular_power(sizes, counts, std::min(tolerance, 0.03));
      power && counts[first] > 10 * noise)
    return counts.back() * std::pow(size / sizes.back(), *power);
  for (Vector* all : {&sizes, &counts}) all->erase(all->begin(), all->begin() + first);
  const Growth law = fit_growth(sizes, counts, tolerance, noise);
  return counts.back() + law.at(size) - law.at(sizes.back());
}

// The reuse distance that this share of all accesses exceed, counting only one kind of reuse. It is 0 if that
// kind has a smaller share.
double distance_beyond(const Locality& locality, double Reuses::* kind, double share) {
  double left = share * locality.accesses;
  for (size_t index = locality.reuses.size(); index-- > 0;) {
    const Reuses& each = locality.reuses[index];
    if (left < each.*kind) return each.high - (each.high - each.low) * left / each.*kind;
    left -= each.*kind;
  }
  return 0;
}

std::vector<Reuses> stretched(const Demand& smaller, const Demand& last, const Demand& target) {
  const auto power_between = [&](double before, double after) {
    return std::log(after / before) / std::log(last.size / smaller.size);
  };
  // No reuse distance can grow faster than the memory that is touched.
  const double steepest =
      std::log(std::max(target.locality.footprint(), 1.0) / std::max(last.locality.footprint(), 1.0));
  const double more = target.locality.accesses / last.locality.accesses;
  std::vector<Reuses> result;
  for (const auto kind : reuse_kinds) {
    double farther = 0;
    for (size_t index = last.locality.reuses.size(); index-- > 0;) {
      const Reuses& each = last.locality.reuses[index];
      if (each.*kind == 0) continue;
      const double before =
          distance_beyond(smaller.locality, kind, (farther + each.*kind / 2) / last.locality.accesses);
      const double power =
          each.low == 0 ? 0 : power_between(std::max(before, 1.0), (each.low + each.high) / 2);
      const double stretch =
          std::exp(std::clamp(power * std::log(target.size / last.size), 0.0, std::max(steepest, 0.0)));
      result.emplace_back(Reuses{each.low * stretch, each.high * stretch}).*kind = each.*kind * more;
      farther += each.*kind;
    }
  }
  std::ranges::sort(result, {}, &Reuses::low);
  return result;
}

}  // namespace

Demand extrapolate(const std::vector<Demand>& known, double size) {
  if (size == known.back().size) return known.back();
  Demand target{.size = size};
  for (const auto& [count, noise] : {std::pair(&Demand::page_faults, 64.0),
                                     {&Demand::peak_bytes, 0x1p19},
                                     {&Demand::bytes_read, 0x1p14},
                                     {&Demand::bytes_written, 0x1p14}})
    target.*count =
        grown(known, size, 0.08, noise, [member = count](const Demand& each) { return each.*member; });
  const Locality& last = known.back().locality;
  if (last.accesses == 0) return target;
  for (const auto count :
       {&Locality::instructions, &Locality::accesses, &Locality::atomics, &Locality::barriers})
    target.locality.*count = grown(known, size, known.back().tolerance(), 4,
                                   [&](const Demand& each) { return each.locality.*count; });
  const double lines =
      grown(known, size, 0.08, 256, [](const Demand& each) { return each.locality.first_touches.count(); });
  for (const auto kind : reuse_kinds)
    target.locality.first_touches.*kind =
        lines * last.first_touches.*kind / std::max(last.first_touches.count(), 1.0);
  // In a small run the data is hidden by the memory that any process uses, so the footprint is the better
  // guide.
  const double more_bytes = target.locality.footprint() - known.back().locality.footprint();
  if (target.peak_bytes < known.back().peak_bytes + more_bytes / 4) {
    target.peak_bytes = known.back().peak_bytes + more_bytes;
    target.page_faults = known.back().page_faults + more_bytes / 4096;
  }
  if (known.size() == 1) return target;
  target.locality.reuses =
      stretched(known[known.size() - std::min<size_t>(known.size(), 3)], known.back(), target);
  return target;
}

}  // namespace autobuild
