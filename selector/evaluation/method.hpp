#pragma once

// A way to choose configurations, as an evaluation sees it.

#include <functional>

#include "selector/model/protocol.hpp"
#include "selector/training/examples.hpp"

namespace autobuild {

// What a method has learned.
struct Picker {
  // The indices of at most `count` of the request's configurations, in the order to try them.
  std::function<std::vector<size_t>(const PredictionRequest& request, size_t count)> pick;
  size_t features = 0;  // how many of a program's it reads
  // One prediction for each configuration, from which a search can start. A method may have none.
  std::function<std::vector<Prediction>(const PredictionRequest& request)> predict;
};

struct Method {
  // Whose rows it may learn from, seen from the processor type that it picks for.
  enum class Rows { all_types, own_type, nearest_other_type };

  std::string name;
  std::string readable;  // what a person would have to read to follow its choice
  std::function<Picker(const Examples& training)> learn;  // from two programs or more
  Rows rows = Rows::all_types;
};

}  // namespace autobuild
