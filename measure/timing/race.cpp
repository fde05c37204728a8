#include "measure/timing/race.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace autobuild {
namespace {

constexpr size_t recent_rounds = 60;

}  // namespace

void Race::round(TrialIds& ids) {
  TrialIds order = ids;
  std::shuffle(order.begin(), order.end(), random_);
  const std::optional<std::vector<Cost>> together =
      measure_.interleaved ? measure_.interleaved(order) : std::nullopt;
  is_interleaved_ = together.has_value();
  auto& costs = rounds_.emplace_back();
  for (size_t index = 0; index < order.size(); ++index) {
    if (const Cost cost = together ? together->at(index) : measure_.alone(order[index])) {
      costs[order[index]] = std::log(*cost);
    } else {
      std::erase(ids, order[index]);
    }
  }
}

Vector Race::costs(TrialId id) const {
  Vector costs;
  for (const Round& round : rounds_) {
    if (round.contains(id)) costs.push_back(std::exp(round.at(id)));
  }
  return costs;
}

Vector Race::gains(TrialId a, TrialId b) const {
  Vector gains;
  for (const auto& costs : rounds_) {
    if (costs.contains(a) && costs.contains(b)) gains.push_back(costs.at(b) - costs.at(a));
  }
  return gains;
}

// Interleaving cancels the machine's changes, so the noise shows only in how the gain of one build over
// another changes when the two meet again.
Vector Race::changes_in_gains() const {
  Vector changes;
  std::map<std::pair<TrialId, TrialId>, double> latest;
  for (size_t round = rounds_.size() - std::min(rounds_.size(), recent_rounds); round < rounds_.size();
       ++round) {
    for (const auto& [a, a_cost] : rounds_[round]) {
      for (const auto& [b, b_cost] : rounds_[round]) {
        if (a >= b) continue;
        const auto [known, is_new] = latest.try_emplace({a, b}, b_cost - a_cost);
        const double before = std::exchange(known->second, b_cost - a_cost);
        if (!is_new) changes.push_back(std::abs(known->second - before) / std::numbers::sqrt2);
      }
    }
  }
  return changes;
}

// One build's change from round to round is as noisy as the difference between two builds in one round.
Vector Race::changes() const {
  if (is_interleaved_) return changes_in_gains();
  Vector changes;
  for (size_t round = rounds_.size() - std::min(rounds_.size(), recent_rounds) + 1; round < rounds_.size();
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
    const double spread = noise().value_or(is_interleaved_ ? 0.03 : 0.08);
    std::erase_if(ids,
                  [&, leader = ids.front()](TrialId id) { return has_clearly_lost(id, leader, spread); });
  }
  return ids;
}

}  // namespace autobuild
