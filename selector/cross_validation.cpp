#include "selector/cross_validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "selector/fixed_list.hpp"
#include "support/statistics.hpp"

namespace autobuild {
namespace {

constexpr size_t most_folds = 7;
constexpr std::array pick_counts{1, 3, 5};
constexpr size_t programs_for_own_list = 10;

// A program counts once, on however many processor types it was measured.
class Tally {
 public:
  void add(const std::string& program, double gain) { gains_[program].push_back(gain); }

  double speedup() const {
    Sample means;
    for (const auto& [program, gains] : gains_) means.push_back(mean(gains));
    return std::exp(mean(means));
  }

 private:
  std::map<std::string, Sample> gains_;
};

class Method {
 public:
  void add(const std::string& program, const Sample& gains, const std::vector<size_t>& picks) {
    for (const int count : pick_counts) {
      double best = gains[picks.front()];
      for (size_t i = 1; i < std::min<size_t>(count, picks.size()); ++i)
        best = std::max(best, gains[picks[i]]);
      tallies_[count].add(program, best);
    }
  }

  SpeedupAt speedups() const {
    SpeedupAt speedups;
    for (const auto& [count, tally] : tallies_) speedups[count] = tally.speedup();
    return speedups;
  }

 private:
  std::map<int, Tally> tallies_;
};

// The network adapts to a processor type, so its rival may too.
Examples examples_for(const Processor& processor, const Examples& training) {
  Examples own = training;
  std::erase_if(own, [&](const Example& example) { return example.processor.type() != processor.type(); });
  return own.size() >= programs_for_own_list ? own : training;
}

}  // namespace

Evaluation cross_validate(const Examples& examples, const Learner& learn, uint64_t seed) {
  const size_t programs = count_programs(examples);
  const size_t folds = std::min(programs, most_folds);
  const std::vector<size_t> fold_of = assign_folds(examples, folds, seed);
  Tally oracle;
  Method network;
  Method rival;
  for (size_t fold = 0; fold < folds; ++fold) {
    Examples training;
    Examples unseen;
    for (size_t i = 0; i < examples.size(); ++i)
      (fold_of[i] == fold ? unseen : training).push_back(examples[i]);
    const Predictor predict = learn(training);
    for (const Example& example : unseen) {
      PredictionRequest request{.features = example.features, .processor = example.processor};
      Sample gains;
      for (const auto& [configuration, gain] : example.gains) {
        request.configurations.push_back(configuration);
        gains.push_back(gain.value_or(0));
      }
      oracle.add(example.program, std::ranges::max(gains));
      network.add(example.program, gains, order_picks(predict(request), pick_counts.back()));
      rival.add(
          example.program, gains,
          fixed_list(examples_for(example.processor, training), request.configurations, pick_counts.back()));
    }
  }
  return {.programs = static_cast<int>(programs),
          .folds = static_cast<int>(folds),
          .oracle = oracle.speedup(),
          .network = network.speedups(),
          .fixed_list = rival.speedups()};
}

}  // namespace autobuild
