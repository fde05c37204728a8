#include "cli/summaries/tune_document.hpp"

#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "cli/summaries/tune_verdict.hpp"
#include "tuner/trials/journal.hpp"

namespace autobuild {
namespace {

Json sample_document(const std::optional<SampledSearch>& sampled) {
  if (!sampled) return {};
  return {{"description", sampled->sample},
          {"speedup", sampled->speedup ? Json(*sampled->speedup) : Json()},
          {"reached_full_input", sampled->reached_full_input}};
}

Json part_document(const TuneResult& result) {
  if (!result.part) return {};
  const std::optional<WholeTimes>& whole = result.verdict.confirmation.whole;
  return {{"set_up_seconds", result.part->start},
          {"seconds", result.part->stop},
          {"resemblance", result.part->resemblance},
          {"speedup", whole ? Json(whole->of_part) : Json()}};
}

Json functions_document(const TuneResult& result) {
  Json functions = Json::array();
  for (const auto& [name, before, after, reasons] : result.function_changes)
    functions.push_back({{"name", printable(name, 400)},
                         {"seconds_before", before},
                         {"seconds_after", after},
                         {"reasons", reasons}});
  return functions;
}

Json profile_document(const Profile& profile) {
  constexpr size_t most_functions = 12;
  Json document{{"features", profile.features.values}, {"functions", Json::array()}};
  for (const auto& [name, file, share] : profile.functions) {
    if (document["functions"].size() < most_functions)
      document["functions"].push_back({{"name", printable(name, 400)}, {"file", file}, {"share", share}});
  }
  return document;
}

}  // namespace

double reached_share(const CodeReach& reach) {
  return static_cast<double>(reach.reached) / static_cast<double>(reach.blocks);
}

Vector figures_of(const Confirmation& confirmation, bool of_baseline, const Settings& settings) {
  if (confirmation.whole) return of_baseline ? confirmation.whole->baseline : confirmation.whole->finalist;
  Vector costs = of_baseline ? confirmation.baseline_costs : confirmation.finalist_costs;
  if (settings.metric && settings.metric->higher_is_better) {
    for (double& cost : costs) cost = 1 / cost;
  }
  return costs;
}

Json tune_document(const TuneResult& result) {
  const Coverage& coverage = result.coverage;
  const Confirmation& confirmation = result.verdict.confirmation;
  Json trials = Json::array();
  for (const Trial& trial : result.trials) {
    Json& json = trials.emplace_back(trial);
    json["log"] = log_of(trial);
    json["reproduce"] = replay_of(trial);
  }
  Json contributions = Json::array();
  for (const auto& [choice, flags, factor, estimate] : result.contributions) {
    contributions.push_back({{"option", choice.option},
                             {"value", choice.value},
                             {"file", choice.file.empty() ? Json() : Json(choice.file)},
                             {"flags", flags},
                             {"factor", factor ? Json(*factor) : Json()},
                             {"estimate", estimate ? Json(*estimate) : Json()}});
  }
  Json workloads = Json::array();
  for (const double speedup : result.verdict.workload_speedups) {
    const WeightedRun& workload = result.entry.settings.workloads[workloads.size()];
    workloads.push_back({{"run", workload.run}, {"weight", workload.weight}, {"speedup", speedup}});
  }
  const auto& plain = result.best_without_profile;
  return {
      {"status", result.interruption   ? "interrupted"
                 : result.entry.winner ? "improved"
                                       : "no-gain"},
      {"reason", verdict_text(result).reason},
      {"speedup", result.entry.speedup},
      {"winner", result.entry.winner ? Json(*result.entry.winner) : Json()},
      {"finalist", result.verdict.finalist ? Json(*result.verdict.finalist) : Json()},
      {"worth", contributions},
      {"without_profile", plain ? Json{{"trial", *plain}, {"flags", result.flags_without_profile}} : Json()},
      {"workloads", workloads},
      {"functions", functions_document(result)},
      {"part", part_document(result)},
      {"sample", sample_document(result.sampled)},
      {"diagnosis", result.diagnosis ? Json(*result.diagnosis) : Json()},
      {"pairs", confirmation.baseline_costs.size()},
      {"confirmation",
       {{"unit", result.entry.settings.metric ? "metric" : "seconds"},
        {"interleaved", confirmation.interleaved},
        {"baseline", figures_of(confirmation, true, result.entry.settings)},
        {"finalist", figures_of(confirmation, false, result.entry.settings)}}},
      {"lock",
       {{"changed", !result.interruption && !result.nothing_built() && !result.lock_kept},
        {"trial", result.locked_trial ? Json(*result.locked_trial) : Json()}}},
      {"processor", result.entry.processor},
      {"profile", profile_document(result.profile)},
      {"counters", counters_document(result.profile)},
      {"verification",
       {{"verified", coverage.verified},
        {"compared", coverage.compared},
        {"masked", coverage.masked},
        {"up_to_rounding",
         coverage.tolerance.any() || coverage.by_checker || !coverage.open_rounding.empty()},
        {"reached", result.profile.reach.blocks > 0 ? Json(reached_share(result.profile.reach)) : Json()},
        {"suggested_tests", result.suggested_tests.empty() ? Json() : Json(result.suggested_tests)}}},
      {"baseline", {{"seconds", result.baseline_seconds}}},
      {"trials", trials},
      {"resumed", result.resumed},
      {"dropped", result.dropped},
      {"withheld", result.withheld},
      {"seconds",
       {{"total", result.elapsed.count()},
        {"building", result.accounts.building.count()},
        {"running", result.accounts.running.count()}}},
      {"next", verdict_text(result).next}};
}

}  // namespace autobuild
