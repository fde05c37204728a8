#include "selector/training/feature_scorer.hpp"

#include <cmath>

#include "selector/model/encoding.hpp"
#include "support/numeric/statistics.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t fold_count = 7;
constexpr double penalty = 10;   // This is as strong as ten programs in which no option has any effect.
constexpr double outlier = 0.2;  // in logarithms of the speed-up
// A program's mean gain does not affect the ranking, but it is part of the prediction that users see.
constexpr double offset_weight = 0.02;

double huber(double error) {
  const double size = std::abs(error);
  return size < outlier ? size * size / 2 : outlier * (size - outlier / 2);
}

class RidgeScorer {
 public:
  RidgeScorer(const Examples& examples, uint64_t seed) {
    const Words columns = fit_columns(examples);
    const std::vector<size_t> folds = assign_folds(examples, fold_count, seed);
    std::set<std::string> names;
    for (size_t i = 0; i < examples.size(); ++i) {
      Subject& subject = subjects_.emplace_back(Subject{.program = examples[i].program,
                                                        .fold = folds[i],
                                                        .rows = column_values(columns, examples[i]),
                                                        .gains = targets_of(examples[i])});
      subject.summary = column_effects(subject.rows, subject.gains);
      subject.summary.push_back(mean(subject.gains));
      for (const auto& [name, value] : examples[i].features.values) names.insert(name);
    }
    for (const InputScale& scale : fit_scales(examples, {names.begin(), names.end()})) {
      for (const Example& example : examples) {
        ranks_[scale.name].push_back(scale.read(example.features.values).value_or(0));
      }
    }
  }

  Vector operator()(const Words& features) const {
    Matrix inputs(subjects_.size());
    for (const std::string& feature : features) {
      if (!ranks_.contains(feature)) continue;
      for (size_t i = 0; i < inputs.size(); ++i) inputs[i].push_back(ranks_.at(feature)[i]);
    }
    std::map<std::string, Vector> losses;
    for (size_t fold = 0; fold < fold_count; ++fold) {
      const Ridge fit = fit_without(fold, inputs);
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (subjects_[i].fold == fold)
          losses[subjects_[i].program].push_back(subjects_[i].loss(fit(inputs[i])));
      }
    }
    Vector by_program;
    for (const auto& [program, values] : losses) by_program.push_back(mean(values));
    return by_program;
  }

 private:
  struct Subject {
    std::string program;
    size_t fold;
    Matrix rows;
    Vector gains;
    Vector summary;  // the effect of each column, then the mean gain

    double loss(const Vector& predicted) const {
      Vector errors;
      for (size_t i = 0; i < rows.size(); ++i) errors.push_back(gains[i] - dot(rows[i], predicted));
      const double centre = mean(errors);
      for (double& error : errors) error = huber(error - centre);
      return mean(errors) + offset_weight * huber(summary.back() - predicted.back());
    }
  };

  Ridge fit_without(size_t fold, const Matrix& inputs) const {
    Matrix known;
    Matrix summaries;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (subjects_[i].fold == fold) continue;
      known.push_back(inputs[i]);
      summaries.push_back(subjects_[i].summary);
    }
    return {known, summaries, penalty};
  }

  std::vector<Subject> subjects_;
  std::map<std::string, Vector> ranks_;  // for each subject; the middle rank where it lacks the feature
};

}  // namespace

FeatureScorer ridge_scorer(const Examples& examples, uint64_t seed) { return RidgeScorer(examples, seed); }

}  // namespace autobuild
