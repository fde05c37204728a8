#pragma once

// The inputs that a plan covers. One input has a value for each name that the settings declare under
// "inputs". A file comes with its properties, such as "matrix.rows".

#include <random>

#include "project/variants/declarations.hpp"
#include "support/numeric/linear_algebra.hpp"

namespace autobuild {

// The names of the two inputs that a chain needs.
inline constexpr const char* call_input = "call";
inline constexpr const char* place_input = "place";

// One dimension of the domain: a number with its range, or a choice among categories.
struct Axis {
  std::string name;
  std::optional<Range> range;
  Words categories;
};

class Domain {
 public:
  // `examples` have the files that can be drawn, with their properties.
  Domain(const std::vector<Input>& inputs, const std::vector<Values>& examples);

  const std::vector<Axis>& axes() const { return axes_; }

  Values draw(std::mt19937_64& random) const;
  std::vector<Values> draw(size_t count, uint64_t seed) const;
  // The input that lies at this fraction of every range, with the first of each list of categories and a file
  // of that rank in size.
  Values at(double share) const;

  // An input as numbers, which are between -0.5 and 0.5 within the domain. They are logarithmic where
  // possible, since run time is closer to linear in logarithms. Throws UsageError if the input lacks an axis.
  Vector coordinates(const Values& input) const;

  // "n=9000 is outside the planned range, 16 to 4096", for each such value.
  Words departures(const Values& input) const;

 private:
  void add_files(const std::string& name, const std::vector<Values>& examples);
  std::vector<Input> inputs_;
  std::vector<Axis> axes_;
  std::map<std::string, std::vector<Values>> files_;  // the smallest first
};

// Throws UsageError if the input lacks it, or it is no number.
double number_in(const Values& input, const std::string& name);

// One variant on one input.
struct Timing {
  double cost = 0;       // Its time, or the user's metric, inverted if necessary so that less is better.
  double seconds = 0;    // The time that a user would wait, including the launcher.
  bool stopped = false;  // Whether it was stopped for being far behind, so that it would have taken longer.
};

// The median of several runs. Stopped runs count only if no run finished.
Timing typical_timing(const std::vector<Timing>& runs);

// The timings of the variants that were run on one input, by the variant's number.
struct Probe {
  Values input;
  std::map<size_t, Timing> timings;

  double least_cost() const;
  std::vector<size_t> best_first() const;
};

}  // namespace autobuild
