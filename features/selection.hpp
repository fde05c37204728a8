#pragma once

// The pass that decides which features a model takes. With few programs, every feature that carries no
// signal is one more way to learn noise.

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
  size_t fewest_programs = 30;          // that must have a feature
  double redundant_correlation = 0.95;  // Spearman's, of either sign
  // A feature is relevant if it lowers the mean loss by this share, and by this many standard errors.
  double least_improvement = 0.01;
  double least_standard_errors = 1.5;
  std::vector<std::string> wanted;  // kept wherever they are usable
};

struct FeatureSelection {
  std::vector<std::string> kept;  // in name order
  // feature -> "only 12 of the 30 programs needed have it", "constant", "redundant with X", "irrelevant"
  std::map<std::string, std::string> dropped;
};

// Whatever the scorer says, the best usable feature of each source is kept, and the best two counters:
// a user's machine may have only the sources that training could do without.
FeatureSelection select_features(const std::vector<FeatureRow>& rows, const FeatureScorer& scorer,
                                 const SelectionRules& rules = {});

}  // namespace autobuild
