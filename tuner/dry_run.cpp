#include "tuner/dry_run.hpp"

#include "tuner/examiner.hpp"
#include "tuner/ranking.hpp"
#include "tuner/sampled_input.hpp"

namespace autobuild {
namespace {

std::vector<Forecast::Option> options_of(const Space& space, const Abilities& abilities) {
  std::vector<Forecast::Option> options;
  for (const OptionRow& row : space.rows()) {
    if (row.use == Use::repair) continue;
    auto option = std::ranges::find(options, row.option, &Forecast::Option::name);
    if (option == options.end())
      option = options.insert(option, {row.option, row.group.empty() ? row.option : row.group, {}});
    option->flags[row.value] = abilities.flag_for({row.option, row.value, ""});
  }
  return options;
}

// Supposes that candidates build and run as the baseline does. A quarter of them train a profile first.
void spend(Seconds left, Forecast& forecast) {
  const Costs& costs = forecast.costs;
  const double affordable = std::max<double>(forecast.budget / 4 / (2 * costs.run), fewest_pairs + 2);
  forecast.pairs = static_cast<int>(std::min<double>(affordable, most_pairs));
  const int usual_pairs = std::min(forecast.pairs, 30);
  const Seconds configuring = costs.configure * static_cast<double>(forecast.options.size());
  const Seconds trial = 1.25 * costs.build + 2.5 * costs.run;
  forecast.trials =
      static_cast<int>(std::clamp((left - configuring - 2 * usual_pairs * costs.run) / trial, 1.0, 1000.0));
}

}  // namespace

Forecast dry_run(const TuneOptions& options, Observer& observer) {
  const Budget budget(options.project.settings.budget);
  Session session(options.project, observer);
  Advisor advisor(options.model.empty() ? default_model() : options.model);
  Baseline baseline = build_baseline(session, &budget);
  advisor.wait_until_loaded();
  if (session.settings().sample) session.stand_in(search_sample(session, options.seed).stand_in);
  run_baseline(session, baseline, &budget);
  if (baseline.run.exit.ok()) budget.require_enough(baseline.costs, 2 + experiments_per_round);
  baseline.costs.run = Examiner(session, baseline, 2).run_cost();
  const Profile profile = profile_program(session, baseline, {.allowance = budget.total() / 8});
  const Toolbox toolbox = open_toolbox(session, baseline, baseline.processor, profile);

  Forecast forecast{.dropped = toolbox.dropped,
                    .outlines = toolbox.outlines.size(),
                    .hot_files = toolbox.hot_files,
                    .withheld = toolbox.withheld(),
                    .first_picks = rank_configurations(advisor, profile.features, baseline.processor, toolbox,
                                                       Search::opening),
                    .costs = baseline.costs,
                    .budget = budget.total(),
                    .lanes = session.builder().lanes()};
  forecast.first_picks.resize(std::min(forecast.first_picks.size(), Search::opening));
  for (const auto& [name, space] : toolbox.spaces)
    forecast.options[name] = options_of(space, toolbox.usable.at(name));
  spend(budget.left(), forecast);
  forecast.trials = std::min(forecast.trials, options.most_trials.value_or(forecast.trials));
  session.workspace().empty(true);
  return forecast;
}

}  // namespace autobuild
