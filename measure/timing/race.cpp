#include "measure/timing/race.hpp"

#include <algorithm>
#include <cmath>

namespace autobuild {

void Race::round(Field& field) {
  Field order = field;
  std::shuffle(order.begin(), order.end(), random_);
  auto& costs = rounds_.emplace_back();
  for (const Entrant entrant : order) {
    if (const std::optional<double> cost = measure_(entrant)) {
      costs[entrant] = std::log(*cost);
    } else {
      std::erase(field, entrant);
    }
  }
}

Sample Race::gains(Entrant a, Entrant b) const {
  Sample gains;
  for (const auto& costs : rounds_) {
    if (costs.contains(a) && costs.contains(b)) gains.push_back(costs.at(b) - costs.at(a));
  }
  return gains;
}

// One build's change from round to round is as noisy as the difference between two builds in one round.
Sample Race::changes() const {
  Sample changes;
  constexpr size_t recent = 60;
  for (size_t round = rounds_.size() - std::min(rounds_.size(), recent) + 1; round < rounds_.size();
       ++round) {
    for (const auto& [entrant, cost] : rounds_[round]) {
      if (rounds_[round - 1].contains(entrant))
        changes.push_back(std::abs(cost - rounds_[round - 1].at(entrant)));
    }
  }
  return changes;
}

std::optional<double> Race::noise() const {
  const Sample all = changes();
  return all.size() >= 6 ? std::optional(1.4826 * median(all)) : std::nullopt;
}

std::optional<double> Race::wild_noise() const {
  Sample all = changes();
  std::ranges::sort(all);
  return all.size() >= 20 ? std::optional(all[all.size() * 9 / 10] / 1.645) : std::nullopt;
}

void Race::rank(Field& field) const {
  std::map<Entrant, double> scores;
  for (const Entrant entrant : field) {
    for (const Entrant other : field) {
      if (const Sample sample = gains(entrant, other); !sample.empty())
        scores[entrant] += hodges_lehmann(sample);
    }
  }
  std::ranges::stable_sort(field, [&](Entrant a, Entrant b) { return scores[a] > scores[b]; });
}

bool Race::has_clearly_lost(Entrant entrant, Entrant leader, double noise) const {
  const Sample losses = gains(leader, entrant);
  // Any single run can be far off, so a few rounds count only if the build lost every one of them.
  if (losses.size() < 6)
    return losses.size() >= 2 && std::ranges::min(losses) > 3 * noise / static_cast<double>(losses.size());
  return signed_rank_interval(losses, 0.95).low > 0;
}

Field Race::heat(Field field, const std::function<bool(const Field&, int)>& go_on) {
  for (int rounds = 0; field.size() > 1 && go_on(field, rounds); ++rounds) {
    round(field);
    if (field.empty()) break;
    rank(field);
    const double spread = noise().value_or(0.08);
    std::erase_if(field, [&, leader = field.front()](Entrant entrant) {
      return has_clearly_lost(entrant, leader, spread);
    });
  }
  return field;
}

}  // namespace autobuild
