#include "selector/evaluation/cross_validation.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

#include "selector/evaluation/tally.hpp"
#include "selector/model/similarity.hpp"
#include "support/parallel.hpp"

namespace autobuild {
namespace {

constexpr std::array pick_counts{1, 3, 5, 10};
constexpr int enough_shared_programs = 20;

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
      outcomes.push_back(sets);
    }
  }

  // Each set of runs chooses once, and the other set scores that choice.
  double best_of(std::vector<size_t> picks, size_t count) const {
    picks.resize(std::min(picks.size(), count));
    const auto chosen_by = [&](size_t set) {
      return outcomes[std::ranges::max(picks, {}, [&](size_t pick) { return outcomes[pick][set]; })];
    };
    return (chosen_by(0)[1] + chosen_by(1)[0]) / 2;
  }

  double best_of_all() const {
    std::vector<size_t> all(outcomes.size());
    std::iota(all.begin(), all.end(), 0);
    return best_of(all, all.size());
  }

  PredictionRequest request;
  std::vector<Sets> outcomes;
};

Examples rows_for(Method::Rows rows, const Processor& processor, Examples training) {
  if (rows == Method::Rows::all_types) return training;
  std::vector<Processor> others;
  for (const Example& example : training) {
    if (example.processor.type() != processor.type()) others.push_back(example.processor);
  }
  // With one type, these methods would only repeat the plain one.
  if (others.empty()) return {};
  const std::string own = processor.type();
  const std::string other = nearest_processor(processor, others).type();
  std::map<std::string, int> types;  // For each program, how many of these two processor types have it.
  for (const Example& example : training)
    types[example.program] += example.processor.type() == own || example.processor.type() == other ? 1 : 0;
  // Otherwise the type with more programs would win, whatever its processor.
  const bool shared_only = std::ranges::count(types | std::views::values, 2) >= enough_shared_programs;
  std::erase_if(training, [&](const Example& example) {
    return example.processor.type() != (rows == Method::Rows::own_type ? own : other) ||
           (shared_only && types[example.program] < 2);
  });
  return training;
}

using Gains = std::map<int, double>;  // by the number of picks

// One method's answers to all the questions.
class Answers {
 public:
  Answers(const Method& method, const std::vector<Split>& splits) : method_(method) {
    for (const Split& split : splits) {
      std::map<std::string, Picker> pickers;
      for (const Example& example : split.unseen) {
        const auto [place, is_new] =
            pickers.try_emplace(method.rows == Method::Rows::all_types ? "" : example.processor.type());
        if (is_new) place->second = learn(rows_for(method.rows, example.processor, split.training));
        if (place->second.pick) answer(place->second, example);
      }
    }
  }

  bool empty() const { return gains_.empty(); }

  MethodResult result(const Answers& yardstick) const {
    MethodResult result{.name = method_.name,
                        .readable = method_.readable,
                        .features = mean(features_),
                        .training_seconds = mean(training_seconds_),
                        .prediction_seconds = mean(prediction_seconds_)};
    for (const int count : pick_counts) {
      Tally speedup;
      Tally lead;
      std::map<std::string, Tally> by_processor;
      for (const auto& [example, gains] : gains_) {
        speedup.add(*example, gains.at(count));
        by_processor[example->processor.type()].add(*example, gains.at(count));
        lead.add(*example, gains.at(count) - yardstick.gains_.at(example).at(count));
      }
      result.programs = static_cast<int>(speedup.programs());
      result.speedup[count] = speedup.speedup();
      result.lead[count] = lead.speedup();
      for (const auto& [type, tally] : by_processor) result.by_processor[type][count] = tally.speedup();
    }
    return result;
  }

 private:
  Picker learn(const Examples& training) {
    if (count_programs(training) < 2) return {};
    const Seconds started = now();
    Picker picker = method_.learn(training);
    training_seconds_.push_back((now() - started).count());
    features_.push_back(static_cast<double>(picker.features));
    return picker;
  }

  void answer(const Picker& picker, const Example& example) {
    const Question question(example);
    const Seconds started = now();
    const std::vector<size_t> picks = picker.pick(question.request, pick_counts.back());
    prediction_seconds_.push_back((now() - started).count());
    for (const int count : pick_counts) gains_[&example][count] = question.best_of(picks, count);
  }

  const Method& method_;
  std::map<const Example*, Gains> gains_;
  Vector features_;
  Vector training_seconds_;
  Vector prediction_seconds_;
};

}  // namespace

std::vector<Split> family_folds(const Examples& all, const Examples& scored, size_t most, uint64_t seed) {
  const size_t families = count_families(scored);
  std::vector<Split> splits(
      std::min(families >= fewest_families_to_hold_out ? families : count_programs(scored), most));
  const bool by_family = families >= splits.size();
  const std::vector<size_t> folds = assign_folds(scored, splits.size(), seed);
  std::map<std::string, size_t> fold_of;
  for (size_t i = 0; i < scored.size(); ++i) {
    splits[folds[i]].unseen.push_back(scored[i]);
    fold_of[by_family ? scored[i].family : scored[i].program] = folds[i];
  }
  for (const Example& example : all) {
    const auto held = fold_of.find(by_family ? example.family : example.program);
    for (size_t fold = 0; fold < splits.size(); ++fold) {
      if (held == fold_of.end() || held->second != fold) splits[fold].training.push_back(example);
    }
  }
  return splits;
}

Evaluation compare_methods(const std::vector<Split>& splits, const std::vector<Method>& methods,
                           size_t threads) {
  const Answers yardstick(methods.front(), splits);
  if (yardstick.empty()) return {};
  Tally oracle;
  std::set<std::string> families;
  for (const Split& split : splits) {
    for (const Example& example : split.unseen) {
      oracle.add(example, Question(example).best_of_all());
      families.insert(example.family);
    }
  }
  Evaluation evaluation{.programs = static_cast<int>(oracle.programs()),
                        .families = static_cast<int>(families.size()),
                        .folds = static_cast<int>(splits.size()),
                        .oracle = oracle.speedup().estimate,
                        .methods = {yardstick.result(yardstick)}};
  std::vector<std::optional<MethodResult>> results(methods.size() - 1);
  for_each_index(results.size(), threads, [&](size_t index) {
    if (const Answers answers(methods[index + 1], splits); !answers.empty())
      results[index] = answers.result(yardstick);
  });
  for (const auto& result : results) {
    if (result) evaluation.methods.push_back(*result);
  }
  return evaluation;
}

}  // namespace autobuild
