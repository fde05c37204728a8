#pragma once

#include "project/variants/placeholders.hpp"

namespace autobuild {

// A condition on variants, with C's operators: "ranks * threads <= cores", "method != direct || tile > 8".
class Constraint {
 public:
  // A bare word must be `cores`, one of the variants' `names`, or one of their values, the `words`.
  // Throws UsageError, which begins with `origin`.
  Constraint(const std::string& text, const Words& names, const Words& words, const std::string& origin);

  // A constraint holds on a platform that lacks one of its variants. Throws UsageError for arithmetic on
  // text.
  bool holds(const Values& values, int cores) const;

 private:
  struct Step {
    enum class Kind { literal, name, operation } kind;
    std::string text;
  };
  class Parser;
  std::string origin_;
  std::vector<Step> steps_;  // operands before their operation
};

}  // namespace autobuild
