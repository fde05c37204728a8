#include "tuner/search.hpp"

#include <algorithm>
#include <cmath>

#include "compilers/option_table.hpp"

namespace autobuild {
namespace {

// How wrong the network may be: about the program as a whole, and about one configuration.
constexpr double program_error = 0.3;
constexpr double configuration_error = 0.12;
constexpr double curiosity = 0.4;

// A configuration's searched options, as a position in the table for each.
struct Point {
  Family family;
  std::string toolchain;
  std::vector<const OptionRow*> rows;
  bool operator==(const Point&) const = default;
};

Point point_of(const Configuration& configuration) {
  Point point{configuration.family(), configuration.toolchain, rows_of(configuration)};
  std::erase_if(point.rows, [](const OptionRow* row) { return row->use == Use::repair; });
  return point;
}

double covariance(const Point& a, const Point& b) {
  double likeness = a.family != b.family ? 0.4 : a.toolchain != b.toolchain ? 0.8 : 1;
  for (const OptionRow* row : a.rows) likeness *= std::ranges::count(b.rows, row) == 0 ? 0.8 : 1;
  for (const OptionRow* row : b.rows)
    likeness *= std::ranges::count(a.rows, row->option, &OptionRow::option) == 0 ? 0.8 : 1;
  return program_error * program_error + configuration_error * configuration_error * likeness;
}

}  // namespace

std::optional<Search::Choice> Search::next(const std::vector<Observation>& observations,
                                           const Filter& fits) const {
  std::vector<Point> points;
  std::vector<double> means;
  std::vector<double> variances;
  for (const Pick& pick : space_) {
    points.push_back(point_of(pick.configuration));
    means.push_back(pick.predicted);
    variances.push_back(covariance(points.back(), points.back()));
  }
  // Conditions on one observation at a time. Each leaves a column of the covariance's Cholesky factor.
  std::vector<bool> open = open_;
  std::vector<std::vector<double>> columns;
  for (const Observation& observation : observations) {
    const size_t seen = std::ranges::find(points, point_of(observation.configuration)) - points.begin();
    if (seen == points.size()) continue;
    open[seen] = false;
    const double spread = std::sqrt(variances[seen] + observation.error * observation.error);
    const double surprise = (observation.gain - means[seen]) / spread;
    std::vector<double> column(points.size());
    for (size_t index = 0; index < points.size(); ++index) {
      double shared = covariance(points[index], points[seen]);
      for (const auto& earlier : columns) shared -= earlier[index] * earlier[seen];
      column[index] = shared / spread;
      means[index] += column[index] * surprise;
      variances[index] = std::max(variances[index] - column[index] * column[index], 1e-9);
    }
    columns.push_back(std::move(column));
  }

  std::optional<size_t> best;
  double hope = -HUGE_VAL;
  const auto bound = [&](size_t index, double deviations) {
    return means[index] + deviations * std::sqrt(variances[index]);
  };
  for (size_t index = 0; index < points.size(); ++index) {
    open[index] = open[index] && (!fits || fits(space_[index].configuration));
    if (!open[index]) continue;
    hope = std::max(hope, bound(index, 2));
    if (!best || bound(index, curiosity) > bound(*best, curiosity)) best = index;
  }
  // An opening pick is passed over only if the results so far leave it no chance.
  double to_beat = -HUGE_VAL;
  for (const Observation& observation : observations) to_beat = std::max(to_beat, observation.gain);
  for (size_t index = std::min(opening, points.size()); index-- > 0;) {
    if (open[index] && bound(index, 3) > to_beat) best = index;
  }
  return best ? std::optional(Choice{space_[*best], hope}) : std::nullopt;
}

void Search::close(const Filter& which) {
  for (size_t index = 0; index < space_.size(); ++index) {
    if (which(space_[index].configuration)) open_[index] = false;
  }
}

}  // namespace autobuild
