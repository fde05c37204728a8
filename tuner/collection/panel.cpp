#include "tuner/collection/panel.hpp"

#include <cmath>

#include "support/error.hpp"
#include "tuner/measurement/drift.hpp"

namespace autobuild {

void Panel::add(const std::vector<Pick>& picks) {
  Arena::Entries entries;
  for (const auto& [configuration, common] : picks) {
    rows_.push_back({.configuration = configuration, .common = common});
    const auto repaired = repair_of(configuration);
    entries[static_cast<Entrant>(rows_.size())] = repaired && needs_repair_ ? *repaired : configuration;
  }
  build(entries);

  Arena::Entries again;
  for (const auto& [entrant, configuration] : entries) {
    const auto repaired = repair_of(configuration);
    if (repaired && !needs_repair_ && rows_[entrant - 1].status == TrialStatus::wrong_output)
      again[entrant] = *repaired;
  }
  build(again);
  for (const auto& [entrant, configuration] : again)
    needs_repair_ = needs_repair_ || rows_[entrant - 1].status != TrialStatus::wrong_output;
}

void Panel::time(int rounds, uint64_t seed, ProgramRecord& record) {
  std::vector<TimedRun> runs;
  Race race(
      [&](Entrant entrant) -> std::optional<double> {
        const Outcome outcome = workshop_.run(entrant, std::nullopt);
        if (outcome.status != TrialStatus::ok) {
          if (entrant == baseline_entrant)
            throw Failure("the project's own build stopped giving its result: " + outcome.reason);
          rows_[entrant - 1].status = outcome.status;
          return std::nullopt;
        }
        (entrant == baseline_entrant ? record.baseline_seconds : rows_[entrant - 1].seconds)
            .push_back(outcome.time.count());
        runs.push_back({entrant, std::log(outcome.cost)});
        return outcome.cost;
      },
      seed);
  Field field;
  for (const auto& [identity, entrant] : by_identity_) field.push_back(entrant);
  size_t first_set = 0;
  for (int round = 0; round < rounds; ++round) {
    if (round == rounds / 2) first_set = runs.size();
    race.round(field);
  }

  const auto all = costs_without_drift(runs);
  const auto first = costs_without_drift(std::span(runs).first(first_set));
  const auto second = costs_without_drift(std::span(runs).subspan(first_set));
  for (const auto& [row, twin] : twins_) {
    Measurement& measurement = rows_[row];
    if (!is_among(twin, field)) {
      measurement.status = rows_[twin - 1].status;
      continue;
    }
    const auto speedup = [entrant = twin](const std::map<Entrant, double>& costs) {
      return std::exp(costs.at(baseline_entrant) - costs.at(entrant));
    };
    measurement.speedup = speedup(all);
    measurement.runs = rounds;
    if (rounds >= 2) measurement.sets = Sets{speedup(first), speedup(second)};
  }
  record.measurements = rows_;
}

std::optional<Configuration> Panel::repair_of(const Configuration& configuration) const {
  return spaces_.at(configuration.toolchain).without_contraction(configuration);
}

void Panel::build(const Arena::Entries& entries) {
  const std::map<Entrant, BuildOutcome> outcomes = workshop_.build(entries, workshop_.time_left());
  for (const auto& [entrant, configuration] : entries) {
    const BuildOutcome& built = outcomes.at(entrant);
    Measurement& row = rows_[entrant - 1];
    row.configuration = configuration;
    row.build_seconds = built.elapsed.count();
    row.status = !built.failure.empty()                  ? TrialStatus::build_failed
                 : by_identity_.contains(built.identity) ? TrialStatus::duplicate
                                                         : workshop_.run(entrant, std::nullopt).status;
    if (row.status == TrialStatus::ok) by_identity_[built.identity] = entrant;
    if (row.status == TrialStatus::ok || row.status == TrialStatus::duplicate)
      twins_[entrant - 1] = by_identity_.at(built.identity);
    if (row.status != TrialStatus::ok) workshop_.release(entrant);
  }
}

}  // namespace autobuild
