#include "features/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "support/numeric/statistics.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr std::array<std::pair<Source, size_t>, 4> always_kept{
    {{Source::build, 1}, {Source::kernel, 1}, {Source::counters, 2}, {Source::llvm, 1}}};

// Centred on 0. Equal values share the middle of their ranks.
Vector ranks_of(const Vector& values) {
  Vector sorted = values;
  std::ranges::sort(sorted);
  Vector ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.end())) / 2);
  }
  return ranks;
}

double rank_correlation(const Vector& first, const Vector& second) {
  const Vector x = ranks_of(first);
  const Vector y = ranks_of(second);
  const double scale = std::sqrt(dot(x, x) * dot(y, y));
  return scale > 0 ? dot(x, y) / scale : 0;
}

class Pass {
 public:
  Pass(const std::vector<FeatureRow>& rows, const FeatureScorer& scorer, const SelectionRules& rules)
      : rows_(rows), scorer_(scorer), rules_(rules) {}

  FeatureSelection run() {
    find_usable();
    sort_best_first();
    for (const auto& [source, count] : always_kept) keep_best_of(source, count);
    for (const std::string& name : rules_.wanted) {
      if (is_among(name, open_)) keep(name);
    }
    drop_redundant();
    while (const auto name = most_relevant()) keep(*name);
    for (const std::string& name : open_) selection_.dropped[name] = "irrelevant";
    std::ranges::sort(selection_.kept);
    return selection_;
  }

 private:
  void find_usable() {
    std::map<std::string, std::set<std::string>> programs;
    std::map<std::string, std::set<double>> values;
    for (const FeatureRow& row : rows_) {
      for (const auto& [name, value] : row.features.values) {
        programs[name].insert(row.program);
        values[name].insert(value);
      }
    }
    for (const auto& [name, owners] : programs) {
      if (owners.size() < rules_.fewest_programs) {
        selection_.dropped[name] =
            fmt::format("only {} of the {} programs needed have it", owners.size(), rules_.fewest_programs);
      } else if (values[name].size() == 1) {
        selection_.dropped[name] = "constant";
      } else {
        open_.push_back(name);
      }
    }
  }

  void sort_best_first() {
    std::map<std::string, double> loss_alone;
    for (const std::string& name : open_) loss_alone[name] = mean(scorer_({name}));
    std::ranges::sort(open_, {}, [&](const std::string& name) { return std::pair(loss_alone[name], name); });
  }

  void keep(const std::string& name) {
    selection_.kept.push_back(name);
    std::erase(open_, name);
  }

  // Two features that correlate strongly are both taken only if the source has nothing else.
  void keep_best_of(Source source, size_t count) {
    const std::string prefix = std::string(name_of(source)) + ".";
    Words best;
    for (const bool take_twins : {false, true}) {
      for (const std::string& name : open_) {
        if (best.size() == count || !name.starts_with(prefix) || is_among(name, best)) continue;
        if (take_twins || !twin_among(name, best)) best.push_back(name);
      }
    }
    for (const std::string& name : best) keep(name);
  }

  void drop_redundant() {
    Words survivors = selection_.kept;
    for (const std::string& name : open_) {
      if (const auto twin = twin_among(name, survivors)) {
        selection_.dropped[name] = "redundant with " + *twin;
      } else {
        survivors.push_back(name);
      }
    }
    std::erase_if(open_, [&](const std::string& name) { return selection_.dropped.contains(name); });
  }

  std::optional<std::string> twin_among(const std::string& name, const Words& others) const {
    for (const std::string& other : others) {
      Vector ours;
      Vector theirs;
      for (const FeatureRow& row : rows_) {
        if (!row.features.values.contains(name) || !row.features.values.contains(other)) continue;
        ours.push_back(row.features.values.at(name));
        theirs.push_back(row.features.values.at(other));
      }
      // A handful of shared rows can agree by chance.
      if (ours.size() < std::max<size_t>(rules_.fewest_programs / 2, 5)) continue;
      if (std::abs(rank_correlation(ours, theirs)) >= rules_.redundant_correlation) return other;
    }
    return std::nullopt;
  }

  // Among dozens of useless features, one always helps a little by chance. So the improvement must hold
  // across programs.
  std::optional<std::string> most_relevant() const {
    if (open_.empty()) return std::nullopt;
    const Vector before = scorer_(selection_.kept);
    std::optional<std::string> best;
    double best_gain = rules_.least_improvement * mean(before);
    for (const std::string& name : open_) {
      Words widened = selection_.kept;
      widened.push_back(name);
      Vector gains = scorer_(widened);
      std::ranges::transform(before, gains, gains.begin(), std::minus());
      const double gain = mean(gains);
      if (gain > best_gain && gain > rules_.least_standard_errors * standard_error(gains)) {
        best = name;
        best_gain = gain;
      }
    }
    return best;
  }

  const std::vector<FeatureRow>& rows_;
  const FeatureScorer& scorer_;
  const SelectionRules& rules_;
  Words open_;  // neither kept nor dropped yet
  FeatureSelection selection_;
};

}  // namespace

FeatureSelection select_features(const std::vector<FeatureRow>& rows, const FeatureScorer& scorer,
                                 const SelectionRules& rules) {
  return Pass(rows, scorer, rules).run();
}

}  // namespace autobuild
