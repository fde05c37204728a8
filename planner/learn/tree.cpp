#include "planner/learn/tree.hpp"

namespace autobuild {

double value_of_subject(const std::string& subject, const Values& input) {
  const size_t sign = subject.find_first_of("*/");
  const double first = number_in(input, subject.substr(0, sign));
  if (sign == std::string::npos) return first;
  const double second = number_in(input, subject.substr(sign + 1));
  return subject[sign] == '*' ? first * second : first / second;
}

bool Tree::says_yes(const Values& input) const {
  return category ? input.contains(subject) && input.at(subject) == *category
                  : value_of_subject(subject, input) < below;
}

size_t Tree::choose(const Values& input) const {
  return is_leaf() ? variant : branches[says_yes(input) ? 0 : 1].choose(input);
}

size_t Tree::leaves() const { return is_leaf() ? 1 : branches[0].leaves() + branches[1].leaves(); }

std::set<size_t> Tree::variants() const {
  std::set<size_t> all;
  if (is_leaf()) all.insert(variant);
  for (const Tree& branch : branches) all.merge(branch.variants());
  return all;
}

std::string Tree::question() const {
  return category ? subject + " is " + shell_quote(*category)
                  : replace_all(replace_all(subject, "*", " * "), "/", " / ") + " < " + number_text(below);
}

Words tree_lines(const Tree& tree, const std::vector<Values>& variants) {
  if (tree.is_leaf()) return {printable(describe(variants.at(tree.variant)), 400)};
  Words lines;
  const auto add = [&](const std::string& heading, const Tree& branch) {
    const Words below = tree_lines(branch, variants);
    lines.push_back(printable(heading) + (branch.is_leaf() ? ": " + below.front() : ":"));
    for (const std::string& line : branch.is_leaf() ? Words() : below) lines.push_back("  " + line);
  };
  const Tree* node = &tree;
  for (; !node->is_leaf(); node = &node->branches[1])
    add((node == &tree ? "if " : "else if ") + node->question(), node->branches[0]);
  add("else", *node);
  return lines;
}

}  // namespace autobuild
