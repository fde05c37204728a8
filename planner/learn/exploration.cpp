#include "planner/learn/exploration.hpp"

#include <cmath>

#include "support/numeric/statistics.hpp"

namespace autobuild {
namespace {

constexpr size_t candidates = 250;
constexpr size_t most_contenders = 8;
constexpr double tolerable_loss = 0.0008;
// Two variants whose log costs differ by less than this count as equally good.
constexpr double indifference = 0.02;
constexpr double runs_of_each = 3.5;

// The expected amount by which `rival` is ahead, where being behind counts as zero.
double expected_lead(const CostEstimate& best, const CostEstimate& rival) {
  return expected_excess(best.mean - rival.mean - indifference, std::hypot(best.spread, rival.spread));
}

struct NextMeasurement {
  Values input;
  std::vector<size_t> variants;
  double loss = 0;
  // The uncertainty of the costs. It matters only in a chain, where every variant's cost is needed.
  double doubt = 0;
  Seconds time{};
};

class Explorer {
 public:
  Explorer(const Domain& domain, size_t variants, VariantExecutor& executor, uint64_t seed)
      : domain_(domain), variants_(variants), executor_(executor), random_(seed) {}

  Exploration run(size_t most_inputs) {
    const size_t axes = domain_.axes().size();
    measure_spread(spread_inputs(axes == 0 ? 1 : std::min(2 * axes + 3, most_inputs)));
    while (axes > 0 && !result_.probes.empty()) {
      const std::optional<NextMeasurement> next =
          best_prospect(most_inputs - std::min(most_inputs - 1, result_.probes.size()));
      const bool settled = result_.expected_loss < tolerable_loss && result_.probes.size() >= 10 * axes + 4;
      result_.out_of_time = !next && !settled;
      if (!next || settled || ++attempts_ > 2 * most_inputs || result_.probes.size() >= most_inputs) break;
      measure(*next);
    }
    return result_;
  }

 private:
  bool is_affordable(const NextMeasurement& prospect) const {
    return 1.3 * prospect.time < executor_.time_left();
  }

  // The inputs are sorted by size. If the time will not reach the last at the present pace, some are skipped,
  // so that a short budget does not see only the small ones.
  void measure_spread(const std::vector<Values>& inputs) {
    for (size_t index = 0; index < inputs.size(); ++index) {
      const NextMeasurement prospect = assess(inputs[index], true);
      const Seconds before = executor_.time_left();
      // Two points say too little about a curve to estimate what the next one will cost.
      if (result_.probes.size() < 3 ? before <= Seconds(0) : !is_affordable(prospect)) continue;
      measure(prospect);
      const double affordable =
          executor_.time_left() / std::max(before - executor_.time_left(), Seconds(1e-3));
      const auto remaining = static_cast<double>(inputs.size() - index - 1);
      if (affordable >= 1 && remaining > affordable)
        index += static_cast<size_t>(std::ceil(remaining / std::floor(affordable))) - 1;
    }
  }

  bool has_finished(size_t variant) const {
    return std::ranges::any_of(result_.probes, [&](const Probe& probe) {
      return probe.timings.contains(variant) && !probe.timings.at(variant).stopped;
    });
  }

  // Chooses each input as far as possible from those before it.
  std::vector<Values> spread_inputs(size_t count) {
    std::vector<Values> chosen{domain_.at(0)};
    std::vector<Values> pool = domain_.draw(candidates, random_());
    pool.push_back(domain_.at(1));
    const auto distance = [&](const Values& input) {
      double least = HUGE_VAL;
      for (const Values& other : chosen) {
        Vector difference = domain_.coordinates(input);
        add_scaled(difference, -1, domain_.coordinates(other));
        least = std::min(least, dot(difference, difference));
      }
      return least;
    };
    while (chosen.size() < count) {
      const Values farthest = std::ranges::max(pool, {}, distance);
      if (distance(farthest) == 0) break;
      chosen.push_back(farthest);
    }
    std::ranges::stable_sort(chosen, {}, [&](const Values& input) {
      const Vector place = domain_.coordinates(input);
      return std::reduce(place.begin(), place.end());
    });
    return chosen;
  }

  NextMeasurement assess(const Values& input, bool opening) const {
    const Vector place = domain_.coordinates(input);
    std::vector<std::pair<CostEstimate, size_t>> field;
    for (size_t variant = 0; variant < variants_; ++variant) {
      if (executor_.is_running(variant) && executor_.allows(variant, input))
        field.emplace_back(costs_.empty() ? CostEstimate() : costs_[variant].estimate(place), variant);
    }
    std::ranges::stable_sort(field, {}, [](const auto& each) { return each.first.mean; });
    NextMeasurement prospect{input};
    if (field.empty()) return prospect;
    const CostEstimate best = field.front().first;
    const auto lead_of = [&](const auto& each) { return expected_lead(best, each.first); };
    if (!costs_.empty()) std::ranges::stable_sort(field.begin() + 1, field.end(), std::greater(), lead_of);
    for (const auto& each : field) {
      const size_t place_in_field = prospect.variants.size();
      // A variant that is slow to start is stopped on all small inputs, which says nothing about the large
      // ones.
      const bool unknown =
          costs_.empty() || (opening ? !has_finished(each.second) : !costs_[each.second].is_known());
      const double lead = unknown || place_in_field == 0 ? 0 : lead_of(each);
      const bool hopeless = lead < 0.001 && !input.contains(place_input);
      if (!unknown && place_in_field > 1 && (hopeless || (!opening && place_in_field >= most_contenders)))
        continue;
      prospect.variants.push_back(each.second);
      prospect.loss = std::max(prospect.loss, std::min(lead, 0.3));
      if (unknown) continue;
      if (input.contains(place_input)) prospect.doubt = std::max(prospect.doubt, each.first.spread);
      const double quickest = std::exp(times_[field.front().second].mean(place));
      const double own = std::exp(times_[each.second].mean(place));
      prospect.time +=
          Seconds(std::min(runs_of_each * own, (losing_factor(input) + 1) * quickest + 0.05) + 0.02);
    }
    return prospect;
  }

  std::optional<NextMeasurement> best_prospect(size_t inputs_left) {
    const Seconds fair_share = executor_.time_left() / inputs_left;
    std::optional<NextMeasurement> best;
    double best_worth = -1;
    result_.expected_loss = 0;
    for (const Values& input : domain_.draw(candidates, random_())) {
      const NextMeasurement prospect = assess(input, false);
      result_.expected_loss += prospect.loss / candidates;
      // A constraint may allow a variant on few inputs, and it must be measured on one of them.
      const bool shows_new =
          std::ranges::any_of(prospect.variants, [&](size_t each) { return !costs_[each].is_known(); });
      const double worth =
          (prospect.loss + prospect.doubt + (shows_new ? 1 : 0)) / (1 + prospect.time / (2 * fair_share));
      if ((prospect.variants.size() < 2 && !shows_new) || !is_affordable(prospect) || worth <= best_worth)
        continue;
      best = prospect;
      best_worth = worth;
    }
    return best;
  }

  void measure(const NextMeasurement& prospect) {
    if (prospect.variants.empty()) return;
    result_.probes.push_back(executor_.measure(prospect.input, prospect.variants));
    for (Probe& probe : result_.probes)
      std::erase_if(probe.timings, [&](const auto& each) { return !executor_.is_running(each.first); });
    std::erase_if(result_.probes, [](const Probe& probe) { return probe.timings.empty(); });
    if (result_.probes.empty()) return;
    costs_ = fit_curves(domain_, result_.probes, variants_);
    times_ = fit_curves(domain_, result_.probes, variants_, &Timing::seconds);
  }

  const Domain& domain_;
  size_t variants_;
  VariantExecutor& executor_;
  std::mt19937_64 random_;
  Exploration result_;
  std::vector<CostCurve> costs_;
  std::vector<CostCurve> times_;
  size_t attempts_ = 0;
};

}  // namespace

size_t usual_most_inputs(const Domain& domain) {
  constexpr double for_each_number = 25;
  double numbers = 0;
  double combinations = 1;
  for (const Axis& axis : domain.axes()) {
    if (axis.range) ++numbers;
    combinations *= std::max(static_cast<double>(axis.categories.size()), 1.0);
  }
  return static_cast<size_t>(
      std::clamp(for_each_number * std::max(numbers, 1.0) * combinations, 50.0, 150.0));
}

Exploration explore(const Domain& domain, size_t variants, VariantExecutor& executor, size_t most_inputs,
                    uint64_t seed) {
  return Explorer(domain, variants, executor, seed).run(most_inputs);
}

}  // namespace autobuild
