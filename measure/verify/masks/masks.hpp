#pragma once

// The parts of one output that are left out of the comparison. A mask belongs to particular tokens of one
// line, and does not apply to any other line, however similar that is.

#include <map>
#include <set>

#include "measure/verify/text/tokens.hpp"
#include "support/text/text.hpp"

namespace autobuild {

struct LineMask {
  std::vector<uint32_t> tokens;  // their positions, in order
  bool reworded = false;         // Whether any number of tokens may stand in place of the masked ones.
  bool optional = false;         // Whether the whole line is printed only when enough time has passed.

  bool covers(size_t position) const { return std::ranges::binary_search(tokens, position); }
  auto operator<=>(const LineMask&) const = default;
};

// Lines are counted from 0, as a LineReader gives them.
class Masks {
 public:
  // Adds to what the line's mask covers already.
  void add(size_t line, const LineMask& mask);
  // Lines of this shape may come between the expected ones, as progress reports do.
  void allow_extra(const std::string& line);
  // A report with this line's shape and first figure must also have its other figures, apart from the masked
  // ones.
  void add_report(const std::string& line, const LineMask& mask);

  // Null if the line has none.
  const LineMask* of(size_t line) const;
  bool allows_extra(const std::string& line) const;
  // The line that such a report must match, and its mask. Null if there is none.
  const std::pair<std::string, LineMask>* report_like(const std::string& line) const;
  // Whether a report has a figure to compare, besides its first.
  bool reports_hold_results() const { return reports_hold_results_; }
  bool empty() const { return lines_.empty(); }

 private:
  std::map<size_t, LineMask> lines_;
  std::set<std::string> extra_shapes_;
  std::map<std::string, std::pair<std::string, LineMask>> reports_;  // by report_key
  bool reports_hold_results_ = false;
};

// A line's shape and its first figure, which in a progress report is usually the step.
std::string report_key(const std::string& line);

// The mask of the tokens that overlap these parts of the line.
LineMask mask_over(std::string_view line, const std::vector<std::string_view>& parts);

// The line, with what is masked in brackets.
std::string show_mask(std::string_view line, const LineMask& mask);

}  // namespace autobuild
