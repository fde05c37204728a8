#pragma once

// Which figures of an output are timings, dates and the like, and so are left out of the comparison.
//
// A name never masks a figure by itself: "time = 0.25" may be a simulation's result. The figure must be
// seen to change between runs of the baseline, one of which has a fast clock. Then it is masked if it changed
// by the clock's factor, if it is labelled as a timing, or if its row goes on with a table of timings.
// Any other change means that the baseline disagrees with itself.

#include <map>
#include <set>

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "tuner/verification/figures.hpp"

namespace autobuild {

class Masks {
 public:
  // From the same line in two runs of the baseline. Takes every line, in order.
  void learn(std::string_view line, std::string_view other, bool other_has_fast_clock);
  // For a program whose clock we cannot reach: masks only what can be nothing but a timing.
  void learn_from_wording(std::string_view line);
  // The figure that the user's metric reads.
  void learn_metric(std::string_view line, const Pattern& metric);

  // Progress lines come as often as the clock says, so they are left out whole.
  void hide_progress() { hides_progress_ = true; }

  bool hides_progress() const { return hides_progress_; }
  // The positions of the masked figures.
  const std::set<size_t>& of(const ParsedLine& line) const;
  bool names_host(std::string_view line) const;

  // One line for each mask, with what is masked in brackets.
  Words examples() const;

 private:
  struct Mask {
    std::set<size_t> positions;
    std::string line;
  };
  void learn_figures(std::string_view line, const ParsedLine& plain, std::string_view other,
                     bool other_has_fast_clock);
  void add_row(std::string_view line);
  void add(std::string_view line, const ParsedLine& parsed, size_t position);
  std::map<std::string, Mask> by_shape_;
  std::set<std::string> host_prefixes_;
  bool hides_progress_ = false;
  // While learning: where the columns of the current table of timings end, and its latest rows of zeros.
  std::vector<size_t> table_;
  Words empty_rows_;
};

}  // namespace autobuild
