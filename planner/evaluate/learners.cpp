#include "planner/evaluate/learners.hpp"

#include <cmath>

#include "planner/learn/tree_fitting.hpp"
#include "selector/training/regression.hpp"

namespace autobuild {
namespace {

using Picks = std::vector<size_t>;

constexpr size_t neighbours = 3;

// `cost_of` takes the number of a query and a variant.
Picks cheapest(size_t queries, size_t variants, const std::function<double(size_t, size_t)>& cost_of) {
  Picks picks;
  for (size_t query = 0; query < queries; ++query) {
    Vector costs;
    for (size_t variant = 0; variant < variants; ++variant) costs.push_back(cost_of(query, variant));
    picks.push_back(std::ranges::min_element(costs) - costs.begin());
  }
  return picks;
}

// Where each variant was measured, and the logarithm of its cost there.
std::vector<std::pair<Matrix, Matrix>> by_variant(const Domain& domain, const std::vector<Probe>& probes,
                                                  size_t variants) {
  std::vector<std::pair<Matrix, Matrix>> seen(variants);
  for (const Probe& probe : probes) {
    for (const auto& [variant, timing] : probe.timings) {
      seen[variant].first.push_back(domain.coordinates(probe.input));
      seen[variant].second.push_back({std::log(timing.cost)});
    }
  }
  return seen;
}

Picks by_tree(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
              const std::vector<Values>& queries) {
  const Tree tree = fit_tree(domain, fit_curves(domain, probes, variants));
  Picks picks;
  for (const Values& query : queries) picks.push_back(tree.choose(query));
  return picks;
}

Picks by_neighbours(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                    const std::vector<Values>& queries) {
  const auto seen = by_variant(domain, probes, variants);
  return cheapest(queries.size(), variants, [&](size_t query, size_t variant) {
    const auto& [places, costs] = seen[variant];
    const Vector place = domain.coordinates(queries[query]);
    std::vector<std::pair<double, double>> near;
    for (size_t index = 0; index < places.size(); ++index) {
      Vector difference = place;
      add_scaled(difference, -1, places[index]);
      near.emplace_back(dot(difference, difference), costs[index][0]);
    }
    std::ranges::sort(near);
    near.resize(std::min(near.size(), neighbours));
    double sum = 0;
    double weights = 0;
    for (const auto& [square, cost] : near) sum += cost / (square + 1e-4), weights += 1 / (square + 1e-4);
    return sum / weights;
  });
}

Vector with_products(const Vector& place) {
  Vector terms = place;
  for (size_t first = 0; first < place.size(); ++first) {
    for (size_t second = first; second < place.size(); ++second)
      terms.push_back(place[first] * place[second]);
  }
  return terms;
}

Picks by_regression(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                    const std::vector<Values>& queries) {
  std::vector<Ridge> fits;
  for (auto& [places, costs] : by_variant(domain, probes, variants)) {
    std::ranges::transform(places, places.begin(), with_products);
    fits.emplace_back(places, costs, 1e-3);
  }
  return cheapest(queries.size(), variants, [&](size_t query, size_t variant) {
    return fits[variant](with_products(domain.coordinates(queries[query])))[0];
  });
}

Picks by_network(const Domain& domain, const std::vector<Probe>& probes, size_t variants,
                 const std::vector<Values>& queries) {
  Regression task;
  for (const Probe& probe : probes) {
    task.inputs.push_back(domain.coordinates(probe.input));
    task.targets.emplace_back(variants);
    task.known.emplace_back(variants);
    for (const auto& [variant, timing] : probe.timings) {
      task.targets.back()[variant] = std::log(timing.cost);
      task.known.back()[variant] = 1;
    }
  }
  for (const Values& query : queries) task.queries.push_back(domain.coordinates(query));
  const Matrix costs = regress_with_network(task);
  return cheapest(queries.size(), variants,
                  [&](size_t query, size_t variant) { return costs[query][variant]; });
}

}  // namespace

std::vector<Learner> plan_learners() {
  return {{"tree", "a few questions", by_tree},
          {"nearest-neighbours", "every measurement", by_neighbours},
          {"regression", "a formula for each variant", by_regression},
          {"network", "no", by_network}};
}

}  // namespace autobuild
