#pragma once

// The inputs that a plan covers. One input is a value for each that the settings declare. A file comes with
// its properties, as "matrix.rows".

#include <random>

#include "project/declarations.hpp"
#include "selector/matrix.hpp"

namespace autobuild {

// The inputs of a chain.
inline constexpr const char* call_input = "call";
inline constexpr const char* place_input = "place";

// One thing that a plan can ask about an input.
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
  // With every range at that share of its way, the first category and a file of that rank in size.
  Values at(double share) const;

  // Numbers from -0.5 to 0.5 within the domain. Run time is nearer to linear in logarithms, so they are used
  // where they can be. Throws UsageError if the input lacks an axis.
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
  double cost = 0;       // its time, or the user's metric turned so that less is better
  double seconds = 0;    // as a user would wait, with the launcher
  bool stopped = false;  // it had lost, and would have taken longer
};

// The variants that were run on one input, by their number.
struct Probe {
  Values input;
  std::map<size_t, Timing> timings;

  double least_cost() const;
};

}  // namespace autobuild
