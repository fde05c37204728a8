#include "cli/summaries/survey_summary.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"

namespace autobuild {

Json survey_document(const Survey& survey) {
  const std::string stand_in = survey.model.stand_in_for(survey.processor);
  return {{"processor", survey.processor},
          {"nearest_processor", stand_in.empty() ? Json() : Json(stand_in)},
          {"similar_programs", survey.similar},
          {"counters", counters_document(survey.profile)},
          {"selected", features_in_use(survey.profile.features, survey.model)}};
}

void print_sources(const Survey& survey) {
  Words lines{join(survey.profile.sources, ", ")};
  for (const auto& [source, reason] : survey.profile.missing)
    lines.push_back(fmt::format("without {}: {}", source, reason));
  print_section("Sources", lines);
  print_section("Model", {fmt::format("trained on {}; this program has {} of its {}",
                                      counted(survey.model.programs, "program"),
                                      features_in_use(survey.profile.features, survey.model).size(),
                                      counted(survey.model.kept.size(), "selected feature"))});
  Words similar = survey.similar;
  for (std::string& name : similar) name = printable(name);
  if (!similar.empty()) print_section("Most like", {join(similar, ", ")});
  const std::string stand_in = survey.model.stand_in_for(survey.processor);
  print_section(
      "Processor",
      {survey.processor.type() +
       (stand_in.empty() ? ""
                         : " (the model has no rows for it, and goes by the nearest, " + stand_in + ")")});
}

}  // namespace autobuild
