#include "tuner/search/search.hpp"

#include <algorithm>
#include <cmath>

#include "tuner/search/file_search.hpp"
#include "tuner/search/suspects.hpp"

namespace autobuild {
namespace {

constexpr size_t most_evidence = 90;
constexpr size_t parents = 3;
constexpr size_t crossed = 8;
constexpr size_t trials_between_simplifyings = 6;
constexpr size_t trials_between_experiments = 4;
constexpr size_t many_workers = 8;
constexpr double least_improvement = 0.0005;

// Sorts by the gain less its error, so that one lucky run does not put a trial first.
std::vector<Observation> best_first(std::vector<Observation> observations) {
  std::erase_if(observations, [](const Observation& each) { return !each.gain; });
  std::ranges::stable_sort(observations, std::greater(), [](const Observation& each) {
    return std::pair(each.leads, *each.gain - each.error);
  });
  return observations;
}

Configuration shortest_twin(const Configuration& configuration,
                            const std::vector<Observation>& observations) {
  Configuration shortest = configuration;
  for (const Observation& each : observations) {
    if (each.twin == configuration && each.configuration.choices().size() < shortest.choices().size())
      shortest = each.configuration;
  }
  return shortest;
}

// The surrogate's cost grows with the square of its evidence, so a long tuning keeps only the best and the
// latest trials.
std::vector<Surrogate::Evidence> evidence_of(const std::vector<Observation>& observations,
                                             const std::vector<Observation>& ranked, Encoder& encoder) {
  std::vector<Surrogate::Evidence> evidence;
  std::set<Configuration> taken;
  const auto add = [&](const Observation& each) {
    if (each.gain && taken.insert(each.configuration).second)
      evidence.push_back({encoder.point_of(each.configuration), *each.gain, each.error});
  };
  for (size_t index = 0; index < std::min(ranked.size(), most_evidence / 2); ++index) add(ranked[index]);
  for (auto each = observations.rbegin(); each != observations.rend() && evidence.size() < most_evidence;
       ++each)
    add(*each);
  return evidence;
}

}  // namespace

Search::Search(const ToolchainSpaces& spaces, const Ranking& ranking, const HotFiles& hot_files,
               uint64_t seed, bool times_files)
    : spaces_(spaces),
      outlines_(ranking.outlines),
      hot_files_(hot_files),
      compares_files_(times_files && hot_files.size() > 1),
      screening_(spaces, outlines_),
      encoder_(spaces, ranking, hot_files),
      neighbours_(spaces, hot_files, seed) {
  adopt_variants({});
}

void Search::adopt_variants(const std::vector<Choice>& variants) {
  variants_ = variants;
  ranked_ = outlines_;
  opening_ = opening_for(spaces_, outlines_, compares_files_);
  for (std::vector<Pick>* picks : {&ranked_, &opening_.first, &opening_.later}) {
    for (Pick& pick : *picks) {
      for (const Choice& choice : variants)
        pick.configuration = spaces_.at(pick.configuration.toolchain).apply(pick.configuration, choice);
    }
  }
}

// The screening leaves a trial and enough time for the strongest recipe.
std::vector<Pick> Search::screen_variants(const std::vector<Observation>& observations,
                                          const BatchLimits& limits) {
  const std::vector<Configuration> trials = screening_.trials(observations);
  if (trials.empty() || opening_.first.empty()) return {};
  const Configuration& strongest = opening_.first.front().configuration;
  BatchLimits own = limits;
  own.time -= std::min(limits.cost(strongest).value_or(Seconds(0)), limits.time / 2);
  own.trials = std::min(limits.trials, limits.trials_left - std::min<size_t>(limits.trials_left, 1));
  // The control is of no use alone.
  const Seconds control = limits.cost(trials.front()).value_or(Seconds(0));
  std::vector<Pick> picks;
  if (tried_.contains(trials.front()) || (limits.trials_left > 2 && 1.5 * control < own.time)) {
    for (const Configuration& each : trials) {
      if (each == trials.front() || tried_.contains(trials.front()))
        take({each, encoder_.point_of(each).predicted}, own, picks);
    }
  }
  screened_ += picks.size();
  if (const std::vector<Choice> winners = screening_.winners(observations); winners != variants_)
    adopt_variants(winners);
  return picks;
}

// The leader with every choice of the other trials that the surrogate expects to help it.
Configuration Search::combine(const std::vector<Observation>& best_first, const Surrogate& surrogate) {
  constexpr double least_gain = 0.003;
  Configuration combined = best_first.front().configuration;
  const ToolchainSpace& space = spaces_.at(combined.toolchain);
  std::set<Choice> choices;
  for (const Observation& each : best_first) {
    if (each.configuration.toolchain != combined.toolchain) continue;
    for (const Choice& choice : each.configuration.choices()) choices.insert(choice);
  }
  const auto gain_of = [&](const Configuration& each) {
    return surrogate.expected_gain(encoder_.point_of(each));
  };
  for (const Choice& choice : choices) {
    const Configuration more = space.apply(combined, choice);
    if (more != combined && gain_of(more) > gain_of(combined) + least_gain) combined = more;
  }
  return combined;
}

std::vector<Configuration> Search::candidates(const std::vector<Observation>& best_first,
                                              const std::optional<Configuration>& combined) {
  std::vector<Configuration> leaders;
  std::set<Family> families;
  for (const Observation& each : best_first) {
    if (!each.twin && (families.insert(each.configuration.family()).second || leaders.size() < crossed))
      leaders.push_back(shortest_twin(each.configuration, best_first));
  }
  std::set<Configuration> pool;
  for (const Pick& pick : ranked_) pool.insert(pick.configuration);
  for (const Pick& pick : opening_.later) pool.insert(pick.configuration);
  if (combined) {
    pool.insert(*combined);
    neighbours_.add_changes(*combined, 40, pool);
  }
  families.clear();
  for (size_t index = 0; index < leaders.size(); ++index) {
    if (families.insert(leaders[index].family()).second || index < parents)
      neighbours_.add_changes(leaders[index], index == 0 ? 80 : 20, pool);
    for (const Configuration& other : leaders) neighbours_.add_crossings(leaders[index], other, pool);
  }
  std::erase_if(pool, [&](const Configuration& each) { return tried_.contains(each); });
  return {pool.begin(), pool.end()};
}

std::vector<Simplified> Search::take_apart(Configuration leader, const Surrogate& surrogate) {
  const ToolchainSpace& space = spaces_.at(leader.toolchain);
  const double whole = surrogate.expected_gain(encoder_.point_of(leader));
  std::vector<Simplified> steps;
  while (true) {
    std::optional<Simplified> best;
    for (const Choice& choice : leader.choices()) {
      const Configuration fewer = space.without(leader, choice);
      const double loss = whole - surrogate.expected_gain(encoder_.point_of(fewer));
      if (fewer != leader && (!best || loss < best->loss)) best = {fewer, loss};
    }
    if (!best) return steps;
    leader = steps.emplace_back(*best).configuration;
  }
}

void Search::learn_from(const std::vector<Observation>& observations) {
  for (const Observation& each : observations) {
    tried_.insert(each.configuration);
    encoder_.note_tried(each.configuration);
    if (each.twin) encoder_.learn_from_twins(each.configuration, *each.twin);
  }
}

std::vector<Simplified> Search::simplify(const std::vector<Observation>& observations) {
  learn_from(observations);
  const std::vector<Observation> ranked = best_first(observations);
  if (ranked.empty()) return {};
  return take_apart(ranked.front().configuration, Surrogate(evidence_of(observations, ranked, encoder_), {}));
}

std::vector<double> Search::estimate_gains(const std::vector<Observation>& observations,
                                           const Configuration& with,
                                           const std::vector<std::pair<Choice, Configuration>>& without) {
  learn_from(observations);
  const std::vector<Observation> ranked = best_first(observations);
  const Surrogate surrogate(evidence_of(observations, ranked, encoder_), {}, Surrogate::Losses::exact);
  const FileSearch files(spaces_, hot_files_, encoder_, ranked);
  std::vector<double> gains;
  gains.reserve(without.size());
  for (const auto& [choice, lacking] : without) {
    gains.push_back(files.gain_in_file(choice.file, lacking, with)
                        .value_or(surrogate.expected_gain(encoder_.point_of(with)) -
                                  surrogate.expected_gain(encoder_.point_of(lacking))));
  }
  return gains;
}

void Search::take_file_proposals(const std::vector<Observation>& best_first, size_t trials,
                                 BatchLimits& limits, std::vector<Pick>& picks) {
  const FileSearch files(spaces_, hot_files_, encoder_, best_first);
  const auto take_one = [&](const Configuration& each) {
    return take({each, encoder_.point_of(each).predicted}, limits, picks);
  };
  if (std::ranges::any_of(files.better_mixes(), take_one) ||
      trials < experimented_at_ + trials_between_experiments * limits.workers)
    return;
  if (const std::optional<Configuration> experiment = files.next_experiment();
      experiment && take_one(*experiment))
    experimented_at_ = trials;
}

bool Search::take(const Pick& pick, BatchLimits& limits, std::vector<Pick>& picks) {
  const std::optional<Seconds> cost = limits.cost(pick.configuration);
  if (picks.size() == limits.trials || !cost || *cost > limits.time ||
      !tried_.insert(pick.configuration).second)
    return false;
  limits.time -= *cost;
  picks.push_back(pick);
  return true;
}

std::vector<Pick> Search::propose(const std::vector<Observation>& observations, BatchLimits limits) {
  learn_from(observations);
  tried_.insert(limits.in_progress.begin(), limits.in_progress.end());
  std::vector<Pick> picks = screen_variants(observations, limits);
  if (!picks.empty()) return picks;
  const size_t begun = std::max(observations.size() + limits.in_progress.size(), screened_) - screened_;
  const Suspects suspects(observations);
  for (const Pick& pick : opening_.first) {
    // A new target is the likeliest cause of a failure, and the rest of a recipe is worth trying without it.
    const Configuration next =
        suspects.may_work(pick.configuration)
            ? pick.configuration
            : spaces_.at(pick.configuration.toolchain).without(pick.configuration, {"target", "host", ""});
    if (suspects.may_work(next)) take({next, encoder_.point_of(next).predicted}, limits, picks);
  }
  // If the strongest recipes would take too long to build, the next ones take their places.
  for (const Pick& pick : opening_.later) {
    if (begun + picks.size() < opening_.first.size()) take(pick, limits, picks);
  }
  if (picks.size() == limits.trials || (observations.empty() && !picks.empty())) return picks;

  const std::vector<Observation> ranked = best_first(observations);
  take_file_proposals(ranked, observations.size(), limits, picks);
  std::vector<Configuration> pool = limits.in_progress;
  for (const Pick& pick : picks) pool.push_back(pick.configuration);
  const size_t awaited = pool.size();
  std::vector<Point> points;
  // For each candidate, what a unit of improvement is worth: its chance of working, divided by its cost.
  std::vector<double> worth(awaited);
  // Many workers try many single changes at once, and one change in each round would not keep up with them.
  const std::vector<Surrogate::Evidence> evidence = evidence_of(observations, ranked, encoder_);
  std::optional<Configuration> combined;
  if (limits.workers >= many_workers && !ranked.empty()) combined = combine(ranked, Surrogate(evidence, {}));
  for (Configuration& each : candidates(ranked, combined)) {
    const std::optional<Seconds> cost = limits.cost(each);
    if (!cost || *cost > limits.time) continue;
    worth.push_back(suspects.chance_of_working(each) / cost->count());
    pool.push_back(std::move(each));
  }
  points.reserve(pool.size());
  for (const Configuration& each : pool) points.push_back(encoder_.point_of(each));
  Surrogate surrogate(evidence, points);
  for (size_t index = 0; index < awaited; ++index) surrogate.assume_tried(index);

  if (!ranked.empty() &&
      observations.size() >= simplified_at_ + trials_between_simplifyings * limits.workers) {
    const std::vector<Simplified> steps = take_apart(ranked.front().configuration, surrogate);
    const auto end = std::ranges::find_if(steps, [](const Simplified& step) { return step.loss > 0.012; });
    if (end - steps.begin() >= 3 &&
        take({end[-1].configuration, encoder_.point_of(end[-1].configuration).predicted}, limits, picks))
      simplified_at_ = observations.size();
  }

  while (picks.size() < limits.trials) {
    size_t best = 0;
    double best_score = 0;
    for (size_t index = 0; index < pool.size(); ++index) {
      const double improvement = worth[index] > 0 ? surrogate.expected_improvement(index) : 0;
      if (improvement < least_improvement || improvement * worth[index] <= best_score) continue;
      best = index;
      best_score = improvement * worth[index];
    }
    // Every other trial goes to the next recipe or pick that still has a chance.
    const size_t own_best = best_score > 0 ? best : pool.size();
    const auto place_if_promising = [&](const Pick& pick) {
      const size_t index = std::ranges::find(pool, pick.configuration) - pool.begin();
      return index < pool.size() && worth[index] > 0 && suspects.may_work(pool[index]) &&
                     surrogate.expected_improvement(index) >= least_improvement
                 ? index
                 : pool.size();
    };
    const auto next = std::ranges::find_if(
        opening_.later, [&](const Pick& pick) { return place_if_promising(pick) < pool.size(); });
    best = next != opening_.later.end() && (begun + picks.size()) % 2 == 1 ? place_if_promising(*next)
                                                                           : own_best;
    if (best == pool.size()) break;
    worth[best] = 0;
    if (take({pool[best], points[best].predicted}, limits, picks)) surrogate.assume_tried(best);
  }
  return picks;
}

}  // namespace autobuild
