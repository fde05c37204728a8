#include "tests/bench/compare/real_application.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "lock/locked.hpp"
#include "tuner/tune.hpp"

namespace autobuild::bench {
namespace {

constexpr TrialId tuned_id = 100;
constexpr const char* tuned_slot = "tuned";
// Student's interval is used, since a long job has time for only a few rounds.
constexpr size_t fewest_whole_rounds = 3;
constexpr size_t most_whole_rounds = 20;
constexpr Seconds time_for_rounds(45);

void build_lock(const Stage& stage, const LockEntry& entry, const fs::path& root) {
  const Winner& winner = entry.winner.value();
  const std::vector<Toolchain>& installed = stage.project.baseline.installed;
  const Notify silent = [](const std::string&) {};
  const Toolchain toolchain = find_toolchain(winner, installed, silent);
  BuildOrder order{tuned_slot, &toolchain, recipe_of(entry, root), stage.project.workspace->log(tuned_slot)};
  find_second_toolchain(order.recipe, winner, installed, silent);
  const BuildResult result = stage.project.builder->build({order}, now() + order.timeout).front();
  if (!result.failure.empty()) throw Failure("the lock's build " + result.failure);
}

Speedup speedup_between(const Race& race, TrialId faster, TrialId slower) {
  const Vector gains = race.gains(faster, slower);
  const Interval interval = student_interval(gains, 0.95);
  return {std::exp(mean(gains)), std::exp(interval.low), std::exp(interval.high)};
}

// Runs all recipes once, and returns the fastest two. Where runs cannot be interleaved, the close ones run
// twice more.
TrialIds best_two(TrialIds ids, Race& race) {
  constexpr double close = 0.15;
  const auto loss = [&](TrialId id) { return mean(race.gains(ids.front(), id)); };
  for (int pass = 0; pass < 3 && ids.size() > 2; ++pass) {
    race.round(ids);
    std::map<TrialId, double> losses;
    for (const TrialId id : ids) losses[id] = loss(id);
    std::ranges::sort(ids, {}, [&](TrialId id) { return losses.at(id); });
    while (ids.size() > 2 && (pass == 2 || race.is_interleaved() || loss(ids.back()) > close)) ids.pop_back();
  }
  return ids;
}

Json tuning_document(const TuneResult& result) {
  const auto& winner = result.entry.winner;
  return {{"winner", winner ? Json(describe(winner->configuration)) : Json()},
          {"claimed", result.entry.speedup},
          {"trials", result.trials.size()},
          {"seconds", result.elapsed.count()},
          {"building", result.accounts.building.count()},
          {"running", result.accounts.running.count()},
          {"part", result.part ? Json(result.part->stop) : Json()}};
}

}  // namespace

Json compare_with_recipes(const ProjectOptions& options, uint64_t seed) {
  TrialObserver silent;
  const TuneResult tuning = tune({.project = options, .seed = seed}, silent);
  Stage stage(options, Seconds(1e9), false);
  const Costs& costs = stage.project.baseline.costs;
  if (tuning.entry.winner) build_lock(stage, tuning.entry, options.root);
  const VerifiedRunner& runner = stage.project.verified.value();
  const auto slot_of = [](TrialId id) {
    return id == tuned_id ? tuned_slot : id == baseline_id ? baseline_slot : trial_name(id);
  };
  std::map<TrialId, double> lengths;
  const auto cost_of = [&](TrialId id, const Outcome& outcome) {
    if (id == tuned_id && outcome.status != TrialStatus::ok)
      throw Failure("the lock's build failed: " + outcome.reason);
    return outcome.status == TrialStatus::ok ? Cost(lengths[id] = outcome.cost) : std::nullopt;
  };
  const Measure measure{
      [&](TrialId id) { return cost_of(id, runner.run(slot_of(id), {})); },
      [&](const TrialIds& ids) -> std::optional<std::vector<Cost>> {
        const double usual = lengths.empty() ? 1 : std::ranges::min(lengths | std::views::values);
        std::vector<Turn> turns;
        turns.reserve(ids.size());
        for (const TrialId id : ids)
          turns.push_back({.slot = slot_of(id), .length = lengths.contains(id) ? lengths.at(id) : usual});
        const auto outcomes = runner.run_interleaved(turns);
        if (!outcomes) return std::nullopt;
        std::vector<Cost> timed(ids.size());
        std::ranges::transform(ids, *outcomes, timed.begin(), cost_of);
        return timed;
      }};

  TrialExecutor::Entries recipes;
  for (const Configuration& recipe : standard_recipes(stage.search_space))
    recipes.emplace(recipes.size() + 1, recipe);
  TrialIds ids;
  std::set<std::string> identities{stage.project.baseline.identity};
  for (const auto& [id, built] : stage.executor.build(recipes, Seconds(1e9))) {
    if (built.failure.empty() && identities.insert(built.identity).second) ids.push_back(id);
  }
  Race heats(measure, ~seed);
  ids = best_two(ids, heats);
  ids.push_back(baseline_id);
  const TrialId tuned = tuning.entry.winner ? ids.emplace_back(tuned_id) : baseline_id;
  Race race(measure, seed);
  const Seconds deadline = now() + time_for_rounds;
  for (size_t round = 0; round < (race.is_interleaved() ? 1 : 2) * fewest_whole_rounds ||
                         (round < most_whole_rounds && now() < deadline);
       ++round)
    race.round(ids);

  // A user whose recipes are all slower keeps the project's own build.
  std::erase(ids, tuned_id);
  const TrialId rival =
      std::ranges::max(ids, {}, [&](TrialId id) { return speedup_between(race, id, baseline_id).estimate; });
  Json result{{"program", options.root.filename()},
              {"processor", stage.project.baseline.processor.type()},
              {"budget", options.settings.budget.count()},
              {"build_seconds", (costs.configure + costs.build).count()},
              {"run_seconds", costs.run.count()},
              {"rounds", race.rounds().size()},
              {"interleaved", race.is_interleaved()},
              {"recipe",
               {{"winner", rival != baseline_id ? Json(describe(recipes.at(rival))) : Json()},
                {"speedup", speedup_between(race, rival, baseline_id)}}},
              {"tune", tuning_document(tuning)}};
  result["tune"]["speedup"] = speedup_between(race, tuned, baseline_id);
  result["tune"]["over_recipe"] = speedup_between(race, tuned, rival);
  return result;
}

}  // namespace autobuild::bench
