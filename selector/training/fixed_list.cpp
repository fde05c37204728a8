#include "selector/training/fixed_list.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

// Programs need not have measured the same configurations. So a candidate is credited with what it adds
// beyond a program's average candidate, and one that few programs have measured is shrunk towards that
// average. If all programs have measured all candidates, the order is that of the plain mean.
Vector merits(const Examples& examples, const std::vector<Configuration>& candidates, const Vector& best) {
  constexpr double doubt = 2;  // in programs
  Vector sums(candidates.size());
  Vector counts(candidates.size(), doubt);
  for (size_t e = 0; e < examples.size(); ++e) {
    const auto& gains = examples[e].gains;
    Vector reached;
    for (const auto& [configuration, gain] : gains) reached.push_back(std::max(gain.value_or(0), best[e]));
    const double average = mean(reached);
    for (size_t c = 0; c < candidates.size(); ++c) {
      const auto found = gains.find(candidates[c]);
      if (found == gains.end()) continue;
      sums[c] += std::max(found->second.value_or(0), best[e]) - average;
      counts[c] += 1;
    }
  }
  std::ranges::transform(sums, counts, sums.begin(), std::divides());
  return sums;
}

}  // namespace

std::vector<size_t> fixed_list(const Examples& examples, const std::vector<Configuration>& candidates,
                               size_t count) {
  Vector best(examples.size(), std::numeric_limits<double>::lowest());
  const Vector merit_alone = merits(examples, candidates, best);
  std::vector<size_t> open(candidates.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<size_t> picks;
  while (picks.size() < count && !open.empty()) {
    const Vector merit = merits(examples, candidates, best);
    const size_t pick =
        *std::ranges::max_element(open, {}, [&](size_t c) { return std::pair(merit[c], merit_alone[c]); });
    for (size_t e = 0; e < examples.size(); ++e) {
      const auto found = examples[e].gains.find(candidates[pick]);
      if (found != examples[e].gains.end()) best[e] = std::max(best[e], found->second.value_or(0));
    }
    picks.push_back(pick);
    std::erase(open, pick);
  }
  return picks;
}

}  // namespace autobuild
