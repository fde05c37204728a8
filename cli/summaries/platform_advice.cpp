#include "cli/summaries/platform_advice.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "planner/evaluate/platform_ranking.hpp"

namespace autobuild {

Json platform_advice(const Survey& survey) {
  Json advice = Json::array();
  const Platform* baseline = platform_of(survey.settings, {});
  if (baseline == nullptr) return advice;
  Words warnings;
  const std::vector<PlanRecord> records = load_plan_records(collected_plans(), warnings);
  for (const std::string& warning : warnings) tell("warning: " + warning);
  const auto forecasts =
      PlatformForecaster(records, survey.profile.features, survey.processor, baseline->kind)
          .forecast(survey.run_time.count());
  std::multimap<double, Json, std::greater<>> ranked;
  for (const Platform& platform : survey.settings.declared.platforms) {
    const bool known = platform.missing.empty() && forecasts.contains(platform.kind);
    const PlatformForecast forecast = known ? forecasts.at(platform.kind) : PlatformForecast{0, 0};
    ranked.emplace(forecast.speedup,
                   Json{{"name", platform.name},
                        {"kind", name_of(platform.kind)},
                        {"predicted", known ? Json(forecast.speedup) : Json()},
                        {"plans", forecast.plans},
                        {"missing", platform.missing.empty() ? Json() : Json(platform.missing)}});
  }
  for (const auto& [speedup, json] : ranked) advice.push_back(json);
  return advice;
}

Words platform_lines(const Json& advice) {
  Words lines;
  for (const Json& platform : advice) {
    const std::string verdict = !platform["missing"].is_null()
                                    ? "missing: " + platform["missing"].get<std::string>()
                                : platform["predicted"].is_null()
                                    ? "no collected plan has its kind on such a machine"
                                    : fmt::format("{:.2f}×, from {}", platform["predicted"].get<double>(),
                                                  counted(platform["plans"], "plan"));
    lines.push_back(fmt::format("{:<10} {}", printable(platform["name"].get<std::string>()), verdict));
  }
  if (!lines.empty()) lines.emplace_back("(forecasts for this input; `autobuild plan` measures them)");
  return lines;
}

}  // namespace autobuild
