#include "selector/training/training.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "selector/model/protocol.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

constexpr int summary_version = 1;

Json ask_companion(Words arguments, const std::vector<fs::path>& sources) {
  arguments.insert(arguments.end(), sources.begin(), sources.end());
  const TemporaryDirectory scratch;
  const Command command = model_command(arguments, scratch.path());
  if (const Exit exit = run(command); !exit.ok()) throw_model_error(command, exit);
  return Json::parse(read_file(command.output));
}

bool is_readable(const fs::path& model) {
  try {
    read_model_info(model);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

// There is no comparison if the old model was trained on this very data, or if there is too little to hold
// any out.
std::optional<Comparison> compare_with(const fs::path& old, const std::vector<fs::path>& sources,
                                       uint64_t seed) {
  const Evaluation evaluation = ask_companion({"compare", std::to_string(seed), old}, sources);
  if (evaluation.methods.empty()) return std::nullopt;
  const auto merit = [&](const char* method) {
    const EstimateAt& speedup = evaluation.find(method)->speedup;
    return std::sqrt(speedup.at(1).estimate * speedup.at(5).estimate);
  };
  return Comparison{evaluation.methods.front().programs, merit("old"), merit("new")};
}

}  // namespace

TrainingSummary train_model(const std::vector<fs::path>& sources, const fs::path& output, uint64_t seed) {
  if (fs::is_directory(output)) throw UsageError(output.string() + ": is a folder, and a model is one file");
  const Json answer = ask_companion({"train", std::to_string(seed), output}, sources);
  return {.model = output, .info = read_model_info(output), .warnings = answer.at("warnings")};
}

TrainingSummary train_successor(const std::vector<fs::path>& sources, const fs::path& old,
                                const fs::path& output, uint64_t seed) {
  // The same picks can give scores that differ by their rounding.
  constexpr double tie = 1e-9;
  if (!is_readable(old)) return train_model(sources, output, seed);
  const std::optional<Comparison> comparison = compare_with(old, sources, seed);
  TrainingSummary summary =
      comparison && comparison->new_model > comparison->old_model + tie
          ? train_model(sources, output, seed)
          : TrainingSummary{.model = old, .info = read_model_info(old), .replaced = false};
  summary.comparison = comparison;
  return summary;
}

Evaluation evaluate(const std::vector<fs::path>& sources, const fs::path& test, uint64_t seed) {
  return ask_companion({"eval", std::to_string(seed), test}, sources);
}

void to_json(Json& json, const TrainingSummary& summary) {
  Words types;
  for (const Processor& processor : summary.info.processors) types.push_back(processor.type());
  json = {{"version", summary_version},
          {"model", summary.model.string()},
          {"programs", summary.info.programs},
          {"rows", summary.info.rows},
          {"processor_types", types},
          {"features", {{"kept", summary.info.kept}, {"dropped", summary.info.dropped}}},
          {"dataset_digest", summary.info.dataset_digest},
          {"seed", summary.info.seed},
          {"warnings", summary.warnings},
          {"replaced", summary.replaced},
          {"comparison", nullptr}};
  if (const auto& comparison = summary.comparison)
    json["comparison"] = {
        {"programs", comparison->programs}, {"old", comparison->old_model}, {"new", comparison->new_model}};
}

}  // namespace autobuild
