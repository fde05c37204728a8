#pragma once

// `train` and `eval`. The work is done by the autobuild-model companion.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "selector/evaluation/evaluation.hpp"
#include "selector/model/advisor.hpp"
#include "support/files/paths.hpp"

namespace autobuild {

// Speed-ups on held-out rows: the geometric mean of one pick's and five picks'.
struct Comparison {
  int programs = 0;
  double old_model = 1;
  double new_model = 1;
};

struct TrainingSummary {
  fs::path model;
  ModelInfo info;
  std::vector<std::string> warnings;
  bool replaced = true;  // otherwise the above is about the old model
  std::optional<Comparison> comparison;
};

// Sources are as for load_dataset. Replaces `output` by atomic rename.
// Throws UsageError if fewer than two programs have measurements.
TrainingSummary train_model(const std::vector<fs::path>& sources, const fs::path& output, uint64_t seed);

// Like train_model, but keeps the model `old` if that does better on held-out rows. An unreadable old model
// is replaced.
TrainingSummary train_successor(const std::vector<fs::path>& sources, const fs::path& old,
                                const fs::path& output, uint64_t seed);

// Cross-validation over whole families or, given the source `test`, a trial on its programs.
// Throws UsageError if fewer than three programs have measurements.
Evaluation evaluate(const std::vector<fs::path>& sources, const fs::path& test, uint64_t seed);

void to_json(Json& json, const TrainingSummary& summary);

}  // namespace autobuild
