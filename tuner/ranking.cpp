#include "tuner/ranking.hpp"

#include "features/extraction.hpp"
#include "selector/model.hpp"
#include "selector/similarity.hpp"
#include "tuner/lock.hpp"

namespace autobuild {

std::vector<Pick> rank_configurations(Advisor& advisor, const Features& features, const Processor& processor,
                                      const Toolbox& toolbox, size_t ordered) {
  // The network knows families, not versions. Of two versions the newer is the better bet.
  constexpr double age_penalty = 0.04;
  std::vector<Prediction> predictions = advisor.predict(features, processor, toolbox.outlines);
  for (size_t index = 0; index < predictions.size(); ++index) {
    if (toolbox.is_outdated(toolbox.outlines[index].toolchain)) predictions[index].gain -= age_penalty;
  }
  std::vector<size_t> order = order_picks(predictions, ordered);
  for (size_t index = 0; index < predictions.size(); ++index) {
    if (!is_among(index, order)) order.push_back(index);
  }
  std::vector<Pick> picks;
  picks.reserve(order.size());
  for (const size_t index : order)
    picks.push_back({toolbox.outlines[index], predictions[index].gain, predictions[index].uncertainty,
                     predictions[index].reasons});
  return picks;
}

Words features_in_use(const Features& features, const ModelInfo& model) {
  Words names = model.kept;
  std::erase_if(names, [&](const std::string& name) { return !features.values.contains(name); });
  return names;
}

bool uses_locality(const ModelInfo& model) {
  return std::ranges::any_of(model.kept,
                             [](const std::string& name) { return name.starts_with("locality."); });
}

Survey survey_project(const ProjectOptions& options, const fs::path& model, const std::string& processor,
                      size_t picks, Observer& observer) {
  constexpr size_t similar_programs = 3;
  const Model trained = read_model(model);
  Survey survey{.model = trained.info};
  if (!processor.empty()) {
    std::vector<Processor> known = survey.model.processors;
    known.push_back(this_processor());
    for (const LockEntry& entry : read_lock(options.root)) known.push_back(entry.processor);
    survey.processor = processor_named(processor, known);
  }
  std::optional<Advisor> advisor;
  if (picks > 0) advisor.emplace(model);
  const auto wait_for_model = [&] {
    if (advisor) advisor->wait_until_loaded();
  };
  // Platforms are ranked by the full input's time, so only a profile can do with the sample.
  const auto sample = picks == 0 ? Preparation::SampleUse::alone : Preparation::SampleUse::none;
  const PreparedProject project =
      prepare(options, {.until = Preparation::Until::run, .sample = sample, .before_timing = wait_for_model}, observer);
  if (!project.baseline.run.exit.ok())
    report_failed_baseline(*project.runner, project.subject(baseline_slot), project.baseline.run, project.builder->baseline_binaries());
  survey.settings = project.settings;
  survey.run_time = project.baseline.run.waited;
  survey.profile =
      profile_program(project, {.locality = picks == 0 || uses_locality(survey.model)}, observer);
  const bool elsewhere = !processor.empty() && survey.processor.type() != project.baseline.processor.type();
  if (!elsewhere) survey.processor = project.baseline.processor;
  set_machine_features(survey.profile.features, stored_machine(survey.processor.type()));
  if (!features_in_use(survey.profile.features, survey.model).empty())
    survey.similar =
        nearest_programs(trained.inputs, survey.profile.features, trained.places, similar_programs);
  if (!advisor) return survey;

  Toolbox toolbox = open_toolbox(project, survey.profile, observer, {.processor = survey.processor});
  survey.picks = rank_configurations(*advisor, survey.profile.features, survey.processor, toolbox, picks);
  survey.picks.resize(std::min(picks, survey.picks.size()));
  for (const Pick& pick : survey.picks) {
    Abilities& abilities = toolbox.usable.at(pick.configuration.toolchain);
    // Only that machine can say what its target is called.
    if (elsewhere && options.settings.target.empty()) abilities.target = {"-march=native"};
    survey.flags.push_back(abilities.spell(pick.configuration));
  }
  return survey;
}

}  // namespace autobuild
