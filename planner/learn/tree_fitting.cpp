// The tree is fitted to the cost curves at many random inputs, and not to the few that were measured, so that
// a threshold falls where two curves cross.
//
// It is first grown as a regression tree over each variant's regret. That finds a region where one variant
// wins even if no single question helps yet. Each question is then chosen again for the least regret, given
// the subtrees below it, and the questions that gain too little are pruned.

#include "planner/learn/tree_fitting.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace autobuild {
namespace {

constexpr size_t drawn_inputs = 2000;
constexpr int deepest = 7;
constexpr size_t most_leaves = 24;
constexpr size_t most_paired_axes = 5;
// A leaf must lower the mean regret by this. Less would be noise, and not worth reading.
constexpr double price_of_a_leaf = 0.0012;
// Of two equally fast variants, the first one is preferred by this margin.
constexpr double head_start = 0.01;
// A question about two inputs is harder to read, so it must be this much better.
constexpr double price_of_a_pair = 0.0005;

struct Topic {
  std::string name;
  std::optional<std::string> category;
  bool whole = false;
  Vector values;  // for a category, 0 where it holds
};

struct Node {
  size_t subject = 0;
  double below = 0;
  size_t variant = 0;  // among those that win somewhere
  std::vector<Node> branches;
};

using Rows = std::vector<size_t>;

// A threshold between two values, with as few digits as the gap allows.
double round_between(double low, double high, bool whole) {
  const double middle = (low + high) / 2;
  for (int digits = 2; digits <= 6; ++digits) {
    const double rounded = *parse_number(fmt::format("{:.{}g}", whole ? std::ceil(middle) : middle, digits));
    if ((rounded > low && rounded <= high) ||
        (digits == 3 && high - low > 0 && std::abs(middle) > 200 * (high - low)))
      return rounded;
  }
  return high;
}

// A pick that is ruled out gives way to the best allowed variant, so it costs only a price that keeps the
// tree truthful where it can be.
void rule_out(Vector& costs, const Values& input, const Allows& allows) {
  constexpr double price_of_giving_way = 0.05;
  std::vector<size_t> ruled_out;
  double best = HUGE_VAL;
  for (size_t variant = 0; variant < costs.size(); ++variant) {
    if (allows(variant, input)) {
      best = std::min(best, costs[variant]);
    } else {
      ruled_out.push_back(variant);
    }
  }
  for (const size_t variant : ruled_out) costs[variant] = std::isinf(best) ? 0 : best + price_of_giving_way;
}

class Fitter {
 public:
  Fitter(const Domain& domain, const std::vector<CostCurve>& curves, const Vector& factors,
         const Allows& allows) {
    const std::vector<Values> inputs = domain.draw(domain.axes().empty() ? 1 : drawn_inputs, 1);
    Matrix costs;
    std::set<size_t> winners;
    for (const Values& input : inputs) {
      const Vector place = domain.coordinates(input);
      Vector& row = costs.emplace_back();
      for (const CostCurve& curve : curves)
        row.push_back(curve.mean(place) + (factors.empty() ? 0 : std::log(factors[row.size()])));
      row.front() -= head_start;
      if (allows) rule_out(row, input, allows);
      winners.insert(std::ranges::min_element(row) - row.begin());
    }
    variants_.assign(winners.begin(), winners.end());
    weigh_regrets(costs);
    add_subjects(domain, inputs);
  }

  Tree fit() {
    Rows all(regrets_.size());
    std::iota(all.begin(), all.end(), 0);
    Node root = grow(all, 0);
    for (double price = price_of_a_leaf / 4; price <= price_of_a_leaf || tree_of(root).leaves() > most_leaves;
         price *= 2) {
      for (int pass = 0; pass < 2; ++pass) improve(root, all);
      prune(root, all, price);
    }
    improve(root, all);
    prune(root, all, price_of_a_leaf);
    return tree_of(root);
  }

 private:
  // Each input has mostly the same weight, but long runs get more, since they make up most of the total time.
  void weigh_regrets(const Matrix& costs) {
    double total = 0;
    for (const Vector& row : costs) total += std::exp(std::ranges::min(row));
    for (const Vector& row : costs) {
      const double best = std::ranges::min(row);
      const double weight = 0.75 / static_cast<double>(costs.size()) + 0.25 * std::exp(best) / total;
      Vector& regrets = regrets_.emplace_back();
      Vector& likeness = likeness_.emplace_back();
      for (const size_t variant : variants_) {
        regrets.push_back(weight * std::min(row[variant] - best, 1.5));
        likeness.push_back(std::min(row[variant] - best, 0.2));
      }
    }
  }

  void add_subjects(const Domain& domain, const std::vector<Values>& inputs) {
    Words positive;
    for (const auto& [name, range, categories] : domain.axes()) {
      if (range) subjects_.push_back({.name = name, .whole = range->whole});
      if (range && range->min > 0 && positive.size() < most_paired_axes) positive.push_back(name);
      for (const std::string& category : categories) subjects_.push_back({name, category});
    }
    for (size_t first = 0; first < positive.size(); ++first) {
      for (size_t second = first + 1; second < positive.size(); ++second) {
        for (const char* sign : {"*", "/"})
          subjects_.push_back({.name = positive[first] + sign + positive[second]});
      }
    }
    for (Topic& subject : subjects_) {
      for (const Values& input : inputs) {
        subject.values.push_back(subject.category ? input.at(subject.name) != *subject.category
                                                  : value_of_subject(subject.name, input));
      }
    }
  }

  std::pair<size_t, double> best_leaf(const Rows& rows) const {
    Vector sums(variants_.size());
    for (const size_t row : rows) add_scaled(sums, 1, regrets_[row]);
    const auto least = std::ranges::min_element(sums);
    return {least - sums.begin(), *least};
  }

  size_t side_of(const Node& node, size_t row) const {
    return subjects_[node.subject].values[row] < node.below ? 0 : 1;
  }

  std::array<Rows, 2> divide(const Node& node, const Rows& rows) const {
    std::array<Rows, 2> sides;
    for (const size_t row : rows) sides.at(side_of(node, row)).push_back(row);
    return sides;
  }

  double regret(const Node& node, size_t row) const {
    return node.branches.empty() ? regrets_[row][node.variant]
                                 : regret(node.branches[side_of(node, row)], row);
  }

  // Gives `node` the question with the highest score. `score` gets the sum of `terms` over the rows that
  // answer yes, and the number of those rows.
  template <class Score>
  bool ask_best(Node& node, Rows rows, const Matrix& terms, double pair_price, const Score& score) const {
    double best = -HUGE_VAL;
    std::pair<double, double> between;
    for (size_t index = 0; index < subjects_.size(); ++index) {
      const Topic& subject = subjects_[index];
      const double price = subject.name.find_first_of("*/") != std::string::npos ? pair_price : 0;
      std::ranges::sort(rows, {}, [&](size_t row) { return subject.values[row]; });
      Vector sum(terms[rows.front()].size());
      for (size_t count = 1; count < rows.size(); ++count) {
        add_scaled(sum, 1, terms[rows[count - 1]]);
        const double low = subject.values[rows[count - 1]];
        const double high = subject.values[rows[count]];
        const double value = low < high ? score(sum, count) - price : -HUGE_VAL;
        if (value <= best) continue;
        best = value;
        node.subject = index;
        between = {low, high};
      }
    }
    if (best > -HUGE_VAL)
      node.below = round_between(between.first, between.second, subjects_[node.subject].whole);
    return best > -HUGE_VAL;
  }

  Node grow(const Rows& rows, int depth) const {
    const auto [variant, loss] = best_leaf(rows);
    Node node{.variant = variant};
    if (depth == deepest || loss < price_of_a_leaf / 4) return node;
    Vector total(variants_.size());
    for (const size_t row : rows) add_scaled(total, 1, likeness_[row]);
    const auto explained = [&](const Vector& yes, size_t count) {
      return dot(yes, yes) / static_cast<double>(count) +
             (dot(total, total) - 2 * dot(total, yes) + dot(yes, yes)) /
                 static_cast<double>(rows.size() - count);
    };
    if (!ask_best(node, rows, likeness_, 0, explained)) return node;
    for (const Rows& side : divide(node, rows)) node.branches.push_back(grow(side, depth + 1));
    return node;
  }

  void improve(Node& node, const Rows& rows) {
    if (rows.empty()) return;
    node.variant = best_leaf(rows).first;
    if (node.branches.empty()) return;
    Matrix gains(regrets_.size());
    for (const size_t row : rows)
      gains[row] = {regret(node.branches[1], row) - regret(node.branches[0], row)};
    ask_best(node, rows, gains, price_of_a_pair, [](const Vector& yes, size_t) { return yes[0]; });
    const std::array<Rows, 2> sides = divide(node, rows);
    for (const size_t side : {0, 1}) improve(node.branches[side], sides.at(side));
  }

  // Prunes the tree, and returns its regret plus the price of its leaves.
  double prune(Node& node, const Rows& rows, double price) const {
    const auto [variant, loss] = best_leaf(rows);
    std::pair<double, Node> best{loss + price, {.variant = variant}};
    if (!node.branches.empty()) {
      const std::array<Rows, 2> sides = divide(node, rows);
      const double whole =
          prune(node.branches[0], sides[0], price) + prune(node.branches[1], sides[1], price);
      if (whole < best.first) best = {whole, node};
      // One branch alone may be good enough for both sides.
      for (const Node& branch : node.branches) {
        double alone = price * static_cast<double>(tree_of(branch).leaves());
        for (const size_t row : rows) alone += regret(branch, row);
        if (alone < best.first) best = {alone, branch};
      }
    }
    node = best.second;
    return best.first;
  }

  Tree tree_of(const Node& node) const {
    if (node.branches.empty()) return {.variant = variants_[node.variant]};
    const Topic& subject = subjects_[node.subject];
    return {subject.name,
            subject.category,
            subject.category ? 0 : node.below,
            {tree_of(node.branches[0]), tree_of(node.branches[1])}};
  }

  std::vector<size_t> variants_;
  Matrix regrets_;   // for each input and variant; weighted, so that a sum over inputs is a mean
  Matrix likeness_;  // The unweighted regrets, capped so that it does not matter how badly a variant loses.
  std::vector<Topic> subjects_;
};

}  // namespace

Tree fit_tree(const Domain& domain, const std::vector<CostCurve>& curves, const Vector& factors,
              const Allows& allows) {
  return Fitter(domain, curves, factors, allows).fit();
}

}  // namespace autobuild
