#pragma once

// `train` and `eval`. The work is done by the autobuild-model companion.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "selector/advisor.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"

namespace autobuild {

struct TrainingSummary {
  fs::path model;
  ModelInfo info;
  std::vector<std::string> warnings;
};

// Sources are as for load_dataset. Replaces `output` by atomic rename.
// Throws UsageError if fewer than two programs have measurements.
TrainingSummary train_model(const std::vector<fs::path>& sources, const fs::path& output, uint64_t seed);

// k -> the geometric mean over programs of the best of the first k picks, for k = 1, 3 and 5.
using SpeedupAt = std::map<int, double>;

struct Evaluation {
  int programs = 0;
  int folds = 0;
  double oracle = 1;  // had every measured configuration been tried
  SpeedupAt network;
  SpeedupAt fixed_list;
  std::vector<std::string> warnings;
};

// Cross-validation over whole programs. Throws UsageError if fewer than three have measurements.
Evaluation evaluate(const std::vector<fs::path>& sources, uint64_t seed);

void to_json(Json& json, const TrainingSummary& summary);
void to_json(Json& json, const Evaluation& evaluation);

}  // namespace autobuild
