#include "selector/model/prediction.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace autobuild {
namespace {

double gain_in(const Prediction& prediction, size_t scenario) {
  return prediction.gain + (scenario < prediction.surprises.size() ? prediction.surprises[scenario] : 0);
}

}  // namespace

std::vector<size_t> order_picks(const std::vector<Prediction>& predictions, size_t count) {
  if (predictions.empty()) return {};
  // Highest gain first, which settles the first pick and all ties.
  std::vector<size_t> open(predictions.size());
  std::iota(open.begin(), open.end(), 0);
  std::ranges::sort(open, {}, [&](size_t index) { return std::pair(-predictions[index].gain, index); });

  std::vector<double> best(std::max<size_t>(predictions[0].surprises.size(), 1),
                           std::numeric_limits<double>::lowest());
  const auto improvement = [&](size_t index) {
    double sum = 0;
    for (size_t s = 0; s < best.size(); ++s) sum += std::max(gain_in(predictions[index], s) - best[s], 0.0);
    return sum;
  };
  std::vector<size_t> picks;
  while (picks.size() < count && !open.empty()) {
    const auto pick = picks.empty() ? open.begin() : std::ranges::max_element(open, {}, improvement);
    for (size_t s = 0; s < best.size(); ++s) best[s] = std::max(best[s], gain_in(predictions[*pick], s));
    picks.push_back(*pick);
    open.erase(pick);
  }
  return picks;
}

}  // namespace autobuild
