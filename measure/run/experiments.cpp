#include "measure/run/experiments.hpp"

#include <array>
#include <utility>

#include "measure/baseline/own_build.hpp"
#include "support/files/locations.hpp"

namespace autobuild {
namespace {

BuildFacts build_facts_of(const Builder& builder, const fs::path& tree) {
  BuildFacts facts{.shims = data_home() / "shims", .started = builder.started(), .ended = std::time(nullptr)};
  std::set<fs::path> compilers;
  for (const BuildStep& unit : units_of(builder.baseline_steps())) {
    compilers.insert(unit.compiler);
    if (!unit.level.empty() && !is_among(unit.level, facts.levels)) facts.levels.push_back(unit.level);
  }
  for (const fs::path& compiler : compilers) {
    const std::string version = capture({.argv = {compiler, "--version"}}).text;
    facts.banners.push_back(version.substr(0, version.find('\n')));
  }
  for (const std::string& binary : builder.baseline_binaries()) {
    if (fs::exists(tree / binary)) facts.binaries.push_back(tree / binary);
  }
  return facts;
}

}  // namespace

// A static executable ignores LD_PRELOAD, so the experiments run on a build that differs only in being linked
// dynamically.
void Experimenter::link_dynamically() {
  const std::string slot = subject_.slot + "-dynamic";
  if (!runner_.workspace().holds(slot)) {
    BuildOrder order =
        own_build(runner_.settings(), runner_.workspace(), slot, subject_.values, runner_.settings().budget);
    order.recipe.flags.replaces = static_linking;
    if (!builder_.build({order}, now() + order.timeout).front().failure.empty())
      return runner_.workspace().discard(slot);
  }
  subject_.slot = slot;
}

fs::path Experimenter::folder_of(Experiment experiment) const {
  return runner_.workspace().scratch("experiment-" + std::to_string(static_cast<int>(experiment)));
}

RunOrder Experimenter::order_for(Experiment experiment, Departure departure) const {
  const Conditions conditions = conditions_of(experiment, departure, run_time_, clock_readings_);
  return {subject_, limit_,
          experiment_prefix(conditions, folder_of(experiment), runner_.confinement().policy().directory),
          sampling_};
}

// Returns whether the output changed. There is no answer if the program failed.
std::optional<bool> Experimenter::learn_from(Experiment experiment, const RunRecord& run, bool ran_alone) {
  const ExperimentRecord record = read_experiment_record(folder_of(experiment));
  if (experiment == Experiment::slow) {
    clock_readings_ = record.clock_readings;
    ranks_ = record.ranks;
  }
  if (!run.exit.ok()) return std::nullopt;
  if (constexpr double few_readings_a_second = 5000; !run.samples.empty())
    sampled_.push_back(
        {run.time, read_sampled_processes(run.samples),
         ran_alone && static_cast<double>(record.clock_readings) < few_readings_a_second * run.time.count()});
  return reference_.add_experiment(experiment, outputs_of(run), record);
}

std::optional<bool> Experimenter::run(Experiment experiment, Departure departure) {
  const auto [subject, limit, prefix, sampling] = order_for(experiment, departure);
  return learn_from(experiment, runner_.run(subject, limit, prefix, sampling), true);
}

// Returns whether the program survived both.
bool Experimenter::run_fast_beside_control(Departure departure) {
  constexpr std::array both{Experiment::fast, Experiment::control};
  std::vector<RunOrder> orders{order_for(both[0], departure), order_for(both[1], departure)};
  const std::string& copy = orders[1].subject.slot += "-copy";
  runner_.workspace().duplicate(subject_.slot, copy);
  bool survived = true;
  runner_.run_together(orders, {}, [&](size_t index, const RunRecord& run) {
    survived = survived && learn_from(both.at(index), run, false).has_value();
  });
  runner_.workspace().discard(copy);
  return survived;
}

Experimenter::Round Experimenter::run_round(Departure departure) {
  const std::optional<bool> slow = run(Experiment::slow, departure);
  // A program that reads no clock needs only this one run. One that reads a clock but never prints it needs
  // two.
  bool unmoved = slow == false && reference_.runs_are_equal();
  if (unmoved && clock_readings_ == 0) return {.complete = true};
  if (slow && ranks_ > 1 && !departure.gentle && run(Experiment::mirror, departure) == true) unmoved = false;
  // The two may get in each other's way, so a further round runs them one after the other.
  if (std::exchange(side_by_side_, false) && slow == true && run_fast_beside_control(departure))
    return {reference_.learn_from_experiments(), true};
  const std::optional<bool> fast = run(Experiment::fast, departure);
  if (unmoved && fast == false) return {.complete = true};
  const bool has_control = fast.has_value() && run(Experiment::control, departure).has_value();
  return {reference_.learn_from_experiments(), slow.has_value() && has_control};
}

bool Experimenter::learn_masks() {
  reference_.learn_from_build(BuildBanner(build_facts_of(builder_, runner_.workspace().tree())));
  const auto is_static = [](const BuildStep& step) { return step.statically_linked && !step.probe; };
  if (std::ranges::any_of(builder_.baseline_steps(), is_static)) link_dynamically();
  const Round first = run_round({});
  if (!first.complete || first.signs.of_time_limit || !reference_.disagreements().are_rounding()) {
    if (!run_round({.gentle = true, .traps_cycle_counter = true}).complete) run_round({.gentle = true});
  }
  return first.signs.of_randomness;
}

}  // namespace autobuild
