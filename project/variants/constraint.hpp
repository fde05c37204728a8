#pragma once

#include "project/variants/placeholders.hpp"

namespace autobuild {

// A condition on variants and inputs, with C's operators: "ranks * threads <= cores", "method != direct ||
// tile > 8".
class Constraint {
 public:
  // A bare word must be `cores`, one of the `names`, or one of their values, the `words`. A name that ends
  // in a dot is that of a file input, and stands for all its properties.
  // Throws UsageError, which begins with `origin`.
  Constraint(const std::string& text, const Words& names, const Words& words, const std::string& origin);

  // A constraint holds if `values` lacks one of its names, as on a platform without that variant. Throws
  // UsageError for arithmetic on text.
  bool holds(const Values& values, int cores) const;

  struct Step {
    enum class Kind { literal, name, operation } kind;
    std::string text;
  };
  const std::vector<Step>& steps() const { return steps_; }
  Words names() const;

 private:
  class Parser;
  std::string origin_;
  std::vector<Step> steps_;  // operands before their operation
};

}  // namespace autobuild
