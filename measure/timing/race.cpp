#include "measure/timing/race.hpp"

#include <algorithm>

namespace autobuild {

void Race::round(TrialIds& ids) {
  TrialIds order = ids;
  std::shuffle(order.begin(), order.end(), random_);
  auto& costs = rounds_.emplace_back();
  for (const TrialId id : order) {
    if (const std::optional<double> cost = measure_(id)) {
      costs[id] = std::log(*cost);
    } else {
      std::erase(ids, id);
    }
  }
}

Vector Race::gains(TrialId a, TrialId b) const {
  Vector gains;
  for (const auto& costs : rounds_) {
    if (costs.contains(a) && costs.contains(b)) gains.push_back(costs.at(b) - costs.at(a));
  }
  return gains;
}

// One build's change from round to round is as noisy as the difference between two builds in one round.
Vector Race::changes() const {
  Vector changes;
  constexpr size_t recent = 60;
  for (size_t round = rounds_.size() - std::min(rounds_.size(), recent) + 1; round < rounds_.size();
       ++round) {
    for (const auto& [id, cost] : rounds_[round]) {
      if (rounds_[round - 1].contains(id)) changes.push_back(std::abs(cost - rounds_[round - 1].at(id)));
    }
  }
  return changes;
}

std::optional<double> Race::noise() const {
  const Vector all = changes();
  return all.size() >= 6 ? std::optional(1.4826 * median(all)) : std::nullopt;
}

std::optional<double> Race::tail_noise() const {
  Vector all = changes();
  std::ranges::sort(all);
  return all.size() >= 20 ? std::optional(all[all.size() * 9 / 10] / 1.645) : std::nullopt;
}

void Race::rank(TrialIds& ids) const {
  std::map<TrialId, double> scores;
  for (const TrialId id : ids) {
    for (const TrialId other : ids) {
      if (const Vector sample = gains(id, other); !sample.empty()) scores[id] += hodges_lehmann(sample);
    }
  }
  std::ranges::stable_sort(ids, [&](TrialId a, TrialId b) { return scores[a] > scores[b]; });
}

bool Race::has_clearly_lost(TrialId id, TrialId leader, double noise) const {
  const Vector losses = gains(leader, id);
  // Any single run can be far off, so a few rounds count only if the build lost every one of them.
  if (losses.size() < 6)
    return losses.size() >= 2 && std::ranges::min(losses) > 3 * noise / static_cast<double>(losses.size());
  return signed_rank_interval(losses, 0.95).low > 0;
}

TrialIds Race::run_while(TrialIds ids, const std::function<bool(const TrialIds&, int)>& go_on) {
  for (int rounds = 0; ids.size() > 1 && go_on(ids, rounds); ++rounds) {
    round(ids);
    if (ids.empty()) break;
    rank(ids);
    const double spread = noise().value_or(0.08);
    std::erase_if(ids,
                  [&, leader = ids.front()](TrialId id) { return has_clearly_lost(id, leader, spread); });
  }
  return ids;
}

}  // namespace autobuild
