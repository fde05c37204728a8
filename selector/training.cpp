#include "selector/training.hpp"

#include <nlohmann/json.hpp>

#include "selector/protocol.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace autobuild {
namespace {

constexpr int output_version = 1;

Json ask_companion(Words arguments, const std::vector<fs::path>& sources) {
  arguments.insert(arguments.end(), sources.begin(), sources.end());
  const TemporaryDirectory scratch;
  const Command command = model_command(arguments, scratch.path());
  if (const Exit exit = run(command); !exit.ok()) throw_model_error(command, exit);
  return Json::parse(read_file(command.output));
}

Json method_json(const SpeedupAt& speedups) {
  Json at = Json::object();
  for (const auto& [picks, speedup] : speedups) at[std::to_string(picks)] = speedup;
  return {{"speedup_at", at}};
}

SpeedupAt speedups_of(const Json& method) {
  SpeedupAt speedups;
  for (const auto& [picks, speedup] : method.at("speedup_at").items()) speedups[std::stoi(picks)] = speedup;
  return speedups;
}

}  // namespace

TrainingSummary train_model(const std::vector<fs::path>& sources, const fs::path& output, uint64_t seed) {
  if (fs::is_directory(output)) throw UsageError(output.string() + ": is a folder, and a model is one file");
  const Json answer = ask_companion({"train", std::to_string(seed), output}, sources);
  return {.model = output, .info = read_model_info(output), .warnings = answer.at("warnings")};
}

Evaluation evaluate(const std::vector<fs::path>& sources, uint64_t seed) {
  const Json answer = ask_companion({"eval", std::to_string(seed)}, sources);
  return {.programs = answer.at("programs"),
          .folds = answer.at("folds"),
          .oracle = answer.at("oracle"),
          .network = speedups_of(answer.at("methods").at("network")),
          .fixed_list = speedups_of(answer.at("methods").at("fixed-list")),
          .warnings = answer.at("warnings")};
}

void to_json(Json& json, const TrainingSummary& summary) {
  Words types;
  for (const Processor& processor : summary.info.processors) types.push_back(processor.type());
  json = {{"version", output_version},
          {"model", summary.model.string()},
          {"programs", summary.info.programs},
          {"rows", summary.info.rows},
          {"processor_types", types},
          {"features", {{"kept", summary.info.kept}, {"dropped", summary.info.dropped}}},
          {"dataset_digest", summary.info.dataset_digest},
          {"seed", summary.info.seed},
          {"warnings", summary.warnings}};
}

void to_json(Json& json, const Evaluation& evaluation) {
  json = {
      {"version", output_version},
      {"programs", evaluation.programs},
      {"folds", evaluation.folds},
      {"oracle", evaluation.oracle},
      {"methods",
       {{"network", method_json(evaluation.network)}, {"fixed-list", method_json(evaluation.fixed_list)}}},
      {"warnings", evaluation.warnings}};
}

}  // namespace autobuild
