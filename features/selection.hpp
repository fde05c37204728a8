#pragma once

// Feature selection, which decides what a model takes as input. With few training programs, every feature
// that carries no signal is one more way to overfit.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "features/features.hpp"

namespace autobuild {

// One program can have several rows, one for each processor type.
struct FeatureRow {
  std::string program;
  Features features;
};

// The loss on each program of a model that takes these features and was fitted without that program.
// Losses are not negative, and come in the same order on every call.
using FeatureScorer = std::function<std::vector<double>(const std::vector<std::string>& features)>;

struct SelectionRules {
  size_t fewest_programs = 30;          // A feature is usable only if this many programs have it.
  double redundant_correlation = 0.95;  // Spearman's, of either sign
  // A feature is relevant if it lowers the mean loss by this share, and by this many standard errors.
  double least_improvement = 0.01;
  double least_standard_errors = 1.5;
  std::vector<std::string> wanted;  // Features that are kept whenever they are usable.
};

struct FeatureSelection {
  std::vector<std::string> kept;  // in name order
  // feature -> "only 12 of the 30 programs needed have it", "constant", "redundant with X", "irrelevant"
  std::map<std::string, std::string> dropped;
};

// The best usable feature of each source, and the best two counters, are kept whatever the scorer says. A
// user's machine may have only those sources that training could have done without.
FeatureSelection select_features(const std::vector<FeatureRow>& rows, const FeatureScorer& scorer,
                                 const SelectionRules& rules = {});

}  // namespace autobuild
