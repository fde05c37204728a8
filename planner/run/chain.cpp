#include "planner/run/chain.hpp"

#include <fmt/core.h>

#include <cmath>

#include "planner/learn/cost_model.hpp"
#include "project/variants/resolution.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

void require_category(const Domain& domain, const std::string& name, const std::string& value) {
  const auto axis = std::ranges::find(domain.axes(), name, &Axis::name);
  if (axis != domain.axes().end() && is_among(value, axis->categories)) return;
  throw UsageError(
      fmt::format(R"(this chain needs a plan whose input "{}" lists "{}")", name, printable(value)));
}

}  // namespace

double Chain::total() const {
  double sum = delivery;
  for (const ChainStep& step : steps) sum += step.cost;
  return sum;
}

Chain plan_chain(const Plan& plan, Values input, const Words& calls, const std::string& end) {
  const Domain domain = plan.domain();
  const std::vector<CostCurve> curves = fit_curves(domain, plan.probes, plan.variants.size());
  Words places;
  for (const Values& variant : plan.variants) {
    const Platform* platform = platform_of(plan.settings, variant);
    require_category(domain, place_input,
                     places.emplace_back(platform != nullptr ? platform->place : "host"));
  }
  require_category(domain, place_input, end);
  const auto cost_of = [&](size_t variant, const std::string& place) {
    input[place_input] = place;
    return plan.factors[variant] * std::exp(curves[variant].mean(domain.coordinates(input)));
  };

  // For each place, the cheapest way to end there after the calls so far.
  std::map<std::string, Chain> best{{input.at(place_input), {}}};
  for (const std::string& call : calls) {
    require_category(domain, call_input, input[call_input] = call);
    std::map<std::string, Chain> next;
    for (const auto& [place, before] : best) {
      for (size_t variant = 0; variant < curves.size(); ++variant) {
        if (input[place_input] = place; !plan.allows(variant, input)) continue;
        Chain longer = before;
        longer.steps.push_back({call, place, variant, cost_of(variant, place)});
        const auto known = next.find(places[variant]);
        if (known == next.end() || longer.total() < known->second.total()) next[places[variant]] = longer;
      }
    }
    if (next.empty())
      throw UsageError(R"(the "constraints" allow no variant for the call )" + printable(call));
    best = next;
  }
  // The cost of delivering the result is how much more a call at `end` costs when the data lies elsewhere. If
  // no platform is at `end`, the way back is taken to cost as much as the way out.
  const size_t at_end = std::ranges::find(places, end) - places.begin();
  for (auto& [place, chain] : best) {
    const size_t last = chain.steps.back().variant;
    chain.delivery = std::max(0.0, at_end < places.size() ? cost_of(at_end, place) - cost_of(at_end, end)
                                                          : cost_of(last, end) - cost_of(last, place));
  }
  return std::ranges::min_element(best, {}, [](const auto& each) { return each.second.total(); })->second;
}

}  // namespace autobuild
