// autobuild-model: the only program that loads libtorch. selector/protocol.hpp describes its commands.

#include <fmt/core.h>

#include <iostream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "datasets/store.hpp"
#include "selector/companion/network.hpp"
#include "selector/cross_validation.hpp"
#include "selector/preparation.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr int programs_for_a_good_model = 30;

Examples enough_examples(const Dataset& dataset, const Words& sources, size_t needed) {
  Examples examples = examples_of(dataset.records);
  const size_t programs = count_programs(examples);
  if (programs >= needed) return examples;
  Words lines{
      fmt::format("{}: too little data: {} with two or more measured configurations, and {} are needed; "
                  "`autobuild collect` measures more",
                  join(sources, ", "), counted(programs, "program"), needed)};
  append(lines, dataset.warnings);
  throw UsageError(join(lines, "\n"));
}

Model fit(const Examples& examples, uint64_t seed) {
  Model model = prepare_model(examples, seed);
  train_network(model, examples, seed);
  return model;
}

std::string run_train(uint64_t seed, const fs::path& output, const Words& sources) {
  const Dataset dataset = load_dataset({sources.begin(), sources.end()});
  Model model = fit(enough_examples(dataset, sources, 2), seed);
  model.info.dataset_digest = dataset.digest;
  write_model(output, model);
  TrainingSummary summary{.model = output, .info = model.info, .warnings = dataset.warnings};
  if (model.info.programs < programs_for_a_good_model) {
    summary.warnings.push_back(
        fmt::format("a model of only {} programs may pick badly for others; train on the "
                    "shipped data as well, or collect {} or more",
                    model.info.programs, programs_for_a_good_model));
  }
  return dump_json(summary);
}

std::string run_eval(uint64_t seed, const Words& sources) {
  const Dataset dataset = load_dataset({sources.begin(), sources.end()});
  const Learner learn = [&](const Examples& training) -> Predictor {
    return
        [model = fit(training, seed)](const PredictionRequest& request) { return predict(model, request); };
  };
  Evaluation evaluation = cross_validate(enough_examples(dataset, sources, 3), learn, seed);
  evaluation.warnings = dataset.warnings;
  return dump_json(evaluation);
}

std::string run_predict(const fs::path& file) {
  const Model model = read_model(file);
  std::cout << '\n' << std::flush;
  const std::string request(std::istreambuf_iterator<char>(std::cin), {});
  return format_predictions(predict(model, parse_request(request)));
}

std::string dispatch(const Words& words) {
  if (words.size() == 2 && words[0] == "predict") return run_predict(words[1]);
  if (words.size() >= 3 && words[0] == "train") {
    return run_train(std::stoull(words[1]), words[2], {words.begin() + 3, words.end()});
  }
  if (words.size() >= 2 && words[0] == "eval") {
    return run_eval(std::stoull(words[1]), {words.begin() + 2, words.end()});
  }
  throw UsageError("usage: autobuild-model predict MODEL | train SEED MODEL SOURCE... | eval SEED SOURCE...");
}

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  try {
    std::cout << autobuild::dispatch({argv + 1, argv + argc}) << '\n' << std::flush;
    return std::cout ? 0 : 1;
  } catch (const autobuild::UsageError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
