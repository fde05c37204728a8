#pragma once

#include <set>

#include "planner/domain.hpp"

namespace autobuild {

// A decision tree. A node asks a question about the input and has a branch for each answer. A leaf names a
// variant.
struct Tree {
  std::string subject;                  // an axis, or two that are joined by "*" or "/"
  std::optional<std::string> category;  // If set, the question is whether the subject is this category.
  double below = 0;                     // Otherwise the question is whether the subject is less than this.
  std::vector<Tree> branches;           // for yes and for no
  size_t variant = 0;

  bool operator==(const Tree&) const = default;
  bool is_leaf() const { return branches.empty(); }
  bool says_yes(const Values& input) const;
  size_t choose(const Values& input) const;
  size_t leaves() const;
  std::set<size_t> variants() const;
  // "n < 120", "kind is sparse"
  std::string question() const;
};

// The value of an axis, or of the product or the ratio of two.
double value_of_subject(const std::string& subject, const Values& input);

// As indented "if" and "else".
Words tree_lines(const Tree& tree, const std::vector<Values>& variants);

}  // namespace autobuild
