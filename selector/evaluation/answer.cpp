#include "selector/evaluation/answer.hpp"

#include <algorithm>
#include <numeric>

#include "selector/evaluation/replayed_search.hpp"

namespace autobuild {
namespace {

// As in a tuning, a search takes three picks of the method that it starts from.
constexpr size_t opening_picks = 3;
// `recommend` shows this many.
constexpr size_t picks_with_intervals = 5;

std::vector<size_t> first_of(std::vector<size_t> picks, size_t count) {
  picks.resize(std::min(picks.size(), count));
  return picks;
}

// An unseen program, and what came of each configuration that a method may pick.
struct Question {
  explicit Question(const Example& example)
      : request{.features = example.features, .processor = example.processor} {
    std::map<Configuration, Sets> all = example.sets;
    if (all.empty()) {
      for (const auto& [configuration, gain] : example.gains) all[configuration].fill(gain.value_or(0));
    }
    for (const auto& [configuration, sets] : all) {
      request.configurations.push_back(configuration);
      for (const size_t set : {0, 1}) gains.at(set).push_back(sets.at(set));
    }
  }

  // One set of runs chooses among the picks, and the other set scores that choice.
  double chosen_by(size_t set, const std::vector<size_t>& picks) const {
    return gains.at(1 - set)[std::ranges::max(picks, {}, [&](size_t pick) { return gains.at(set)[pick]; })];
  }

  double best_of(const std::vector<size_t>& picks) const {
    return (chosen_by(0, picks) + chosen_by(1, picks)) / 2;
  }

  PredictionRequest request;
  std::array<Vector, 2> gains;  // In each set of runs.
};

std::map<int, double> searched_gains(const Question& question, const std::vector<Prediction>& predictions,
                                     const std::vector<size_t>& picks) {
  std::map<int, double> gains;
  for (const size_t set : {0, 1}) {
    const std::vector<size_t> trials =
        replay_search(question.request.configurations, predictions, question.gains.at(set),
                      first_of(picks, opening_picks), pick_counts.back());
    for (int count = 1; count <= pick_counts.back(); ++count)
      gains[count] += question.chosen_by(set, first_of(trials, count)) / 2;
  }
  return gains;
}

std::optional<double> coverage_of(const Example& example, const Question& question,
                                  const std::vector<Prediction>& predictions,
                                  const std::vector<size_t>& picks) {
  Vector held;
  for (const size_t pick : first_of(picks, picks_with_intervals)) {
    const std::optional<double>& gain = example.gains.at(question.request.configurations[pick]);
    const std::optional<Interval>& interval = predictions[pick].interval;
    if (gain && interval) held.push_back(interval->low <= *gain && *gain <= interval->high ? 1 : 0);
  }
  return held.empty() ? std::nullopt : std::optional(mean(held));
}

}  // namespace

Answer answer_for(const Picker& picker, const Example& example) {
  const Question question(example);
  const Seconds started = now();
  const std::vector<size_t> picks = picker.pick(question.request, pick_counts.back());
  Answer answer{.prediction_seconds = (now() - started).count()};
  for (const int count : pick_counts) answer.picked[count] = question.best_of(first_of(picks, count));
  if (!picker.predict) return answer;
  const std::vector<Prediction> predictions = picker.predict(question.request);
  answer.searched = searched_gains(question, predictions, picks);
  answer.coverage = coverage_of(example, question, predictions, picks);
  return answer;
}

double oracle_gain(const Example& example) {
  const Question question(example);
  std::vector<size_t> all(question.request.configurations.size());
  std::iota(all.begin(), all.end(), 0);
  return question.best_of(all);
}

}  // namespace autobuild
