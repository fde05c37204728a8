#include "planner/domain.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr double category_size = 0.6;

template <class Item>
const Item& item_at(const std::vector<Item>& items, double share) {
  return items[std::min(static_cast<size_t>(share * static_cast<double>(items.size())), items.size() - 1)];
}

double coordinate(const Range& range, double value) {
  if (range.min == range.max) return 0;
  if (range.min <= 0) return (value - range.min) / (range.max - range.min) - 0.5;
  return std::log(std::max(value, range.min / 1000) / range.min) / std::log(range.max / range.min) - 0.5;
}

const std::string& value_in(const Values& input, const std::string& name) {
  if (!input.contains(name))
    throw UsageError(fmt::format("the plan needs a value for \"{}\"", printable(name)));
  return input.at(name);
}

}  // namespace

double number_in(const Values& input, const std::string& name) {
  const std::optional<double> number = parse_number(value_in(input, name));
  if (!number)
    throw UsageError(
        fmt::format("{} must be a number, not \"{}\"", printable(name), printable(input.at(name))));
  return *number;
}

Timing typical_timing(const std::vector<Timing>& runs) {
  Vector costs;
  Vector seconds;
  for (const Timing& run : runs) {
    if (run.stopped) continue;
    costs.push_back(run.cost);
    seconds.push_back(run.seconds);
  }
  // Noise mostly makes a run slower, so of two middle runs the quicker one counts.
  const auto lower_median = [](Vector values) {
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
  };
  return costs.empty() ? runs.back() : Timing{lower_median(costs), lower_median(seconds)};
}

double Probe::least_cost() const {
  double least = HUGE_VAL;
  for (const auto& [variant, timing] : timings) least = std::min(least, timing.cost);
  return least;
}

std::vector<size_t> Probe::best_first() const {
  std::vector<size_t> order;
  order.reserve(timings.size());
  for (const auto& [variant, timing] : timings) order.push_back(variant);
  std::ranges::sort(order, {}, [&](size_t variant) { return timings.at(variant).cost; });
  return order;
}

Domain::Domain(const std::vector<Input>& inputs, const std::vector<Values>& examples) : inputs_(inputs) {
  for (const Input& input : inputs) {
    if (input.files.empty()) axes_.push_back({input.name, input.range, input.categories});
    if (!input.files.empty()) add_files(input.name, examples);
  }
}

void Domain::add_files(const std::string& name, const std::vector<Values>& examples) {
  std::set<Values> distinct;
  std::map<std::string, std::set<std::string>> properties;
  for (Values file : examples) {
    std::erase_if(
        file, [&](const auto& each) { return each.first != name && !each.first.starts_with(name + "."); });
    if (file.contains(name)) distinct.insert(file);
    for (const auto& [property, value] : file) properties[property].insert(value);
  }
  if (distinct.empty()) throw UsageError(fmt::format("the input \"{}\" has no file", name));
  std::vector<Values>& files = files_[name] = {distinct.begin(), distinct.end()};
  std::ranges::stable_sort(files, {}, [&](const Values& file) { return number_in(file, name + ".bytes"); });
  properties.erase(name);
  for (const auto& [property, values] : properties) {
    Axis& axis = axes_.emplace_back(Axis{property, Range{HUGE_VAL, -HUGE_VAL}, {}});
    for (const std::string& value : values) {
      const std::optional<double> number = parse_number(value);
      if (!number) {
        axis = {property, std::nullopt, {values.begin(), values.end()}};
        break;
      }
      axis.range = {std::min(axis.range->min, *number), std::max(axis.range->max, *number)};
    }
    if (axis.range) axis.range->logarithmic = axis.range->min > 0;
  }
}

Values Domain::draw(std::mt19937_64& random) const {
  Values drawn;
  for (const Input& input : inputs_) {
    const double share = std::uniform_real_distribution()(random);
    if (input.range) drawn[input.name] = input.range->at(share);
    if (!input.categories.empty()) drawn[input.name] = item_at(input.categories, share);
    if (!input.files.empty()) drawn.merge(Values(item_at(files_.at(input.name), share)));
  }
  return drawn;
}

std::vector<Values> Domain::draw(size_t count, uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::vector<Values> drawn(count);
  for (Values& each : drawn) each = draw(random);
  return drawn;
}

Values Domain::at(double share) const {
  Values values;
  for (const Input& input : inputs_) {
    if (input.range) values[input.name] = input.range->at(share);
    if (!input.categories.empty()) values[input.name] = input.categories.front();
    if (!input.files.empty()) values.merge(Values(item_at(files_.at(input.name), share)));
  }
  return values;
}

Vector Domain::coordinates(const Values& input) const {
  Vector place;
  for (const auto& [name, range, categories] : axes_) {
    if (range) place.push_back(coordinate(*range, number_in(input, name)));
    for (const std::string& category : categories)
      place.push_back(category_size *
                      ((value_in(input, name) == category) - 1 / static_cast<double>(categories.size())));
  }
  return place;
}

Words Domain::departures(const Values& input) const {
  Words notes;
  for (const auto& [name, range, categories] : axes_) {
    const std::string given = printable(name + "=" + value_in(input, name));
    if (range && (number_in(input, name) < range->min || number_in(input, name) > range->max)) {
      notes.push_back(fmt::format("{} is outside the planned range, {} to {}", given, number_text(range->min),
                                  number_text(range->max)));
    }
    if (!range && !is_among(input.at(name), categories))
      notes.push_back(
          fmt::format("{} is outside the planned range: {}", given, printable(join(categories, ", "))));
  }
  return notes;
}

}  // namespace autobuild
