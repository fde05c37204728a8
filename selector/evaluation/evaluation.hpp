#pragma once

// What `eval` finds, and its document.

#include <map>
#include <string>
#include <vector>

#include "support/files/json.hpp"

namespace autobuild {

// A geometric mean over programs, with its 95% interval.
struct Estimate {
  double estimate = 1;
  double low = 1;
  double high = 1;
};

// k -> the result of trying the first k picks.
using EstimateAt = std::map<int, Estimate>;

struct MethodResult {
  std::string name;
  std::string readable;
  int programs = 0;
  EstimateAt speedup;                              // over the projects' own builds
  EstimateAt lead;                                 // over the first method, on the same programs
  std::map<std::string, EstimateAt> by_processor;  // the speed-up on each processor type alone
  double features = 0;                             // on average over the folds
  double training_seconds = 0;                     // for one fold
  double prediction_seconds = 0;                   // for one program
};

struct Evaluation {
  int programs = 0;
  int families = 0;
  int folds = 0;
  double oracle = 1;  // The speedup if every measured configuration had been tried.
  std::vector<MethodResult> methods;
  std::vector<std::string> warnings;

  // Null if it had nothing to learn from.
  const MethodResult* find(const std::string& method) const;
};

void to_json(Json& json, const Evaluation& evaluation);
void from_json(const Json& json, Evaluation& evaluation);

}  // namespace autobuild
