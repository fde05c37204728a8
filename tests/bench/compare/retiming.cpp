#include "tests/bench/compare/retiming.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "measure/timing/speed_estimates.hpp"

namespace autobuild::bench {
namespace {

// Of the budget. The last takes a method's final answer.
constexpr std::array checkpoints{0.1, 0.2, 0.5, 1.0};
constexpr int fewest_rounds = 10;
constexpr int most_rounds = 40;

std::optional<Configuration> lead_at(const Attempt& attempt, double share, Seconds budget) {
  std::optional<Configuration> best;
  for (const Lead& lead : attempt.leads) {
    if (share == 1 || lead.seconds <= share * budget.count()) best = lead.configuration;
  }
  return best;
}

// As a user would type them: the target and a profile count once each, and so does "-mllvm -x".
int count_flags(const Configuration& configuration, const SearchSpace& search_space) {
  int count = 0;
  for (const Choice& choice : configuration.choices()) {
    const Words words = split(search_space.usable.at(configuration.toolchain).flag_for(choice));
    count += std::max(1, static_cast<int>(std::ranges::count_if(words, [](const std::string& word) {
                        return word.starts_with('-') && word != "-mllvm";
                      })));
  }
  return count;
}

}  // namespace

Json retime(const std::map<std::string, Attempt>& attempts, const ProjectOptions& options) {
  const Seconds budget = options.settings.budget;
  Stage stage(options, Seconds(1e9), false);
  std::map<std::optional<Configuration>, TrialId> trial_ids{{std::nullopt, baseline_id}};
  TrialExecutor::Entries entries;
  for (const auto& [method, attempt] : attempts) {
    for (const double share : checkpoints) {
      const auto [place, is_new] = trial_ids.emplace(lead_at(attempt, share, budget), trial_ids.size());
      if (is_new) entries[place->second] = *place->first;
    }
  }
  TrialIds ids{baseline_id};
  for (const auto& [id, built] : stage.executor.build(entries, Seconds(1e9))) {
    if (built.failure.empty()) ids.push_back(id);
  }
  Race race(
      [&](TrialId id) {
        const Outcome outcome = stage.executor.run(id, std::nullopt);
        return outcome.status == TrialStatus::ok ? std::optional(outcome.cost) : std::nullopt;
      },
      1);
  SpeedEstimates estimates;
  const Seconds deadline = now() + 0.6 * budget;
  for (int round = 0; round < fewest_rounds || (round < most_rounds && now() < deadline); ++round) {
    race.round(ids);
    estimates.update(race.rounds(), race.noise().value_or(0.06));
  }

  const auto speedup_of = [&](TrialId id) { return is_among(id, ids) ? std::exp(estimates.gain(id)) : 1; };
  Json methods;
  for (const auto& [method, attempt] : attempts) {
    const std::optional<Configuration> winner = lead_at(attempt, 1, budget);
    const TrialId id = trial_ids.at(winner);
    const bool verified = is_among(id, ids);
    const Interval interval =
        verified ? signed_rank_interval(race.gains(id, baseline_id), 0.95) : Interval{0, 0};
    Json& json = methods[method] = {{"speedup", speedup_of(id)},
                                    {"low", std::exp(interval.low)},
                                    {"high", std::exp(interval.high)},
                                    {"verified", verified},
                                    {"winner", winner ? Json(describe(*winner)) : Json()},
                                    {"flags", winner ? count_flags(*winner, stage.search_space) : 0},
                                    {"trials", attempt.trials},
                                    {"seconds", attempt.seconds}};
    for (const double share : checkpoints)
      json["curve"].push_back({share, speedup_of(trial_ids.at(lead_at(attempt, share, budget)))});
  }
  return {{"program", options.root.filename()},
          {"processor", stage.project.baseline.processor.type()},
          {"budget", budget.count()},
          {"rounds", race.rounds().size()},
          {"methods", methods}};
}

}  // namespace autobuild::bench
