#include "tuner/search/variant_screening.hpp"

#include <cmath>

#include "project/variants/placeholders.hpp"
#include "tuner/search/opening.hpp"

namespace autobuild {
namespace {

constexpr size_t most_screened = 12;
// The time is a smooth function of most numbers, so the search can find the values between these.
constexpr size_t most_numbers = 4;

// The values of one variant that are worth screening. Of many numbers, an even spread is kept.
Words screened_values(Words values) {
  const auto number = [](const std::string& value) { return parse_number(value); };
  if (values.size() <= most_numbers ||
      !std::ranges::all_of(values, [&](const std::string& value) { return number(value).has_value(); }))
    return values;
  std::ranges::sort(values, std::greater(), number);
  Words spread;
  for (size_t step = 0; step < most_numbers; ++step)
    spread.push_back(values[step * (values.size() - 1) / (most_numbers - 1)]);
  return spread;
}

// The variants take turns, so that a screening that is cut short has tried each of them.
std::vector<Configuration> screening_from(const Configuration& control, const ToolchainSpace& space) {
  std::map<std::string, Words> variants;
  for (const OptionRow& row : space.rows()) {
    if (row.scope == Scope::variant) variants[row.option].push_back(row.value);
  }
  for (auto& [option, values] : variants) values = screened_values(values);
  std::vector<Configuration> trials{control};
  for (size_t turn = 0; turn < most_screened; ++turn) {
    for (const auto& [option, values] : variants) {
      if (turn >= values.size() || trials.size() > most_screened) continue;
      const Configuration varied = space.apply(control, {option, values[turn], ""});
      if (!is_among(varied, trials)) trials.push_back(varied);
    }
  }
  return trials;
}

const Observation* observation_of(const Configuration& configuration,
                                  const std::vector<Observation>& observations) {
  const auto found = std::ranges::find(observations, configuration, &Observation::configuration);
  return found != observations.end() ? &*found : nullptr;
}

}  // namespace

VariantScreening::VariantScreening(const ToolchainSpaces& spaces, const std::vector<Pick>& ranked) {
  for (const bool native : {true, false}) {
    for (const std::string& toolchain : leading_toolchains(ranked)) {
      const ToolchainSpace& space = spaces.at(toolchain);
      const Configuration control = std::ranges::min(space.outlines(), {}, [&](const Configuration& each) {
        return std::tuple(each.has("target") != native, each.options.size(), !each.has("level", "O3"));
      });
      if (auto trials = screening_from(control, space); trials.size() > 1) by_control_.push_back(trials);
    }
  }
}

std::vector<Configuration> VariantScreening::trials(const std::vector<Observation>& observations) const {
  for (const std::vector<Configuration>& trials : by_control_) {
    const Observation* control = observation_of(trials.front(), observations);
    if (control == nullptr || control->gain) return trials;
  }
  return {};
}

std::vector<Choice> VariantScreening::winners(const std::vector<Observation>& observations) const {
  const std::vector<Configuration> screened = trials(observations);
  const Observation* control = screened.empty() ? nullptr : observation_of(screened.front(), observations);
  std::vector<Choice> winners;
  const auto add = [&](const Options& variants) {
    for (const auto& [option, value] : variants) winners.push_back({option, value, ""});
  };
  if (control == nullptr) {
    const auto leader = std::ranges::find_if(observations, &Observation::leads);
    if (leader != observations.end()) add(leader->configuration.variants());
    return winners;
  }
  std::multimap<double, Options> by_gain;
  for (const Configuration& configuration : screened) {
    const Observation* seen = observation_of(configuration, observations);
    const double lead = seen != nullptr && seen->gain ? *seen->gain - control->gain.value_or(0) : 0;
    if (lead > 0 && lead > std::hypot(seen->error, control->error))
      by_gain.emplace(lead, configuration.variants());
  }
  for (const auto& [lead, variants] : by_gain) add(variants);
  return winners;
}

}  // namespace autobuild
