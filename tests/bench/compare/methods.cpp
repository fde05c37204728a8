#include "tests/bench/compare/methods.hpp"

#include <nlohmann/json.hpp>

#include "tuner/tune.hpp"

namespace autobuild::bench {
namespace {

// Takes what `next` gives, as far as it fits.
class Sequence : public Strategy {
 public:
  explicit Sequence(std::function<std::optional<Configuration>()> next) : next_(std::move(next)) {}

  std::vector<Pick> propose(const std::vector<Observation>& /*observations*/, BatchLimits limits) override {
    std::vector<Pick> picks;
    for (int tries = 0; tries < 100 && picks.size() < limits.trials; ++tries) {
      const std::optional<Configuration> configuration = next_();
      const std::optional<Seconds> cost = configuration ? limits.cost(*configuration) : std::nullopt;
      if (!cost || *cost > limits.time) continue;
      limits.time -= *cost;
      picks.push_back({*configuration});
    }
    return picks;
  }

 private:
  std::function<std::optional<Configuration>()> next_;
};

std::vector<Configuration> newest_outlines(const SearchSpace& search_space) {
  std::vector<Configuration> outlines = search_space.outlines;
  std::erase_if(outlines,
                [&](const Configuration& each) { return search_space.is_outdated(each.toolchain); });
  return outlines;
}

// The boldest first, in case the time does not reach to all ten.
Sequence recipes_in_turn(std::vector<Configuration> recipes) {
  return Sequence([recipes]() mutable -> std::optional<Configuration> {
    if (recipes.empty()) return std::nullopt;
    Configuration last = recipes.back();
    recipes.pop_back();
    return last;
  });
}

// Any outline, with up to eight refinements. Setting every option at random would be a weaker rival.
Sequence random_search(const SearchSpace& search_space, uint64_t seed) {
  return Sequence(
      [&search_space, outlines = newest_outlines(search_space), random = std::mt19937_64(seed)]() mutable {
        const auto any_below = [&](size_t count) {
          return std::uniform_int_distribution<size_t>(0, count - 1)(random);
        };
        Configuration configuration = outlines[any_below(outlines.size())];
        const ToolchainSpace& space = search_space.spaces.at(configuration.toolchain);
        for (size_t count = any_below(9); count > 0; --count) {
          const OptionRow& row = space.rows()[any_below(space.rows().size())];
          if (row.use != Use::repair) configuration = space.apply(configuration, {row.option, row.value, ""});
        }
        return std::optional(configuration);
      });
}

class LeadRecorder : public TrialObserver {
 public:
  void leader(const Trial* trial) override {
    attempt.leads.push_back(
        {elapsed(), trial != nullptr ? std::optional(trial->configuration) : std::nullopt});
  }
  double elapsed() const { return (now() - started_).count(); }
  Attempt attempt;

 private:
  Seconds started_ = now();
};

}  // namespace

std::vector<Configuration> standard_recipes(const SearchSpace& search_space) {
  std::vector<Configuration> recipes = newest_outlines(search_space);
  for (const auto& [name, space] : search_space.spaces) {
    if (search_space.is_outdated(name)) continue;
    // Flang has LTO and no PGO.
    const Configuration fullest =
        space.settle({name, {{"level", "O3"}, {"target", "host"}, {"lto", "on"}, {"pgo", "on"}}, {}});
    std::erase_if(recipes, [&](const Configuration& each) {
      return each.toolchain == name && !is_standard_recipe(each);
    });
    if (!is_among(fullest, recipes)) recipes.push_back(fullest);
  }
  std::ranges::stable_sort(recipes, {}, [](const Configuration& each) { return each.options.size(); });
  return recipes;
}

Stage::Stage(const ProjectOptions& options, Seconds time, bool profiles)
    : budget(time),
      project(prepare(options, {}, silent)),
      profile(profiles ? profile_program(project, {.limits = budget.share(Share::profiling)}, silent)
                       : Profile()),
      search_space(make_search_space(project, profile, silent)),
      executor(project, search_space, budget, silent, profile) {
  project.workspace->forget_profiles();
}

Attempt attempt(const std::string& method, const ProjectOptions& options, uint64_t seed) {
  LeadRecorder recorder;
  if (method == "tune") {
    const TuneResult result = tune({.project = options, .seed = seed}, recorder);
    const auto& winner = result.entry.winner;
    recorder.attempt.leads.push_back(
        {recorder.elapsed(), winner ? std::optional(winner->configuration) : std::nullopt});
    recorder.attempt.trials = result.trials.size();
  } else {
    Stage stage(options, options.settings.budget, method == "random");
    Sequence strategy = method == "random" ? random_search(stage.search_space, seed)
                                           : recipes_in_turn(standard_recipes(stage.search_space));
    TrialSet trial_set(stage.executor, stage.search_space.spaces, stage.executor.baseline_runs(), seed,
                       recorder, [](const auto&) {});
    SearchLoop(trial_set, strategy, {.budget = options.settings.budget, .seed = seed, .confirms = false},
               recorder)
        .run_trials();
    recorder.attempt.trials = trial_set.trials().size();
  }
  recorder.attempt.seconds = recorder.elapsed();
  return recorder.attempt;
}

void to_json(Json& json, const Attempt& attempt) {
  json = {{"seconds", attempt.seconds}, {"trials", attempt.trials}, {"leads", Json::array()}};
  for (const auto& [seconds, configuration] : attempt.leads)
    json["leads"].push_back(
        {{"seconds", seconds}, {"configuration", configuration ? Json(*configuration) : Json()}});
}

void from_json(const Json& json, Attempt& attempt) {
  attempt = {.trials = json.at("trials"), .seconds = json.at("seconds")};
  for (const Json& lead : json.at("leads")) {
    std::optional<Configuration> configuration;
    if (lead.contains("flags")) {
      configuration = {lead.at("toolchain"), {{std::string(user_option), lead["flags"]}}, {}};
    } else if (!lead.at("configuration").is_null()) {
      configuration = lead["configuration"].get<Configuration>();
    }
    attempt.leads.push_back({lead.at("seconds"), configuration});
  }
}

}  // namespace autobuild::bench
