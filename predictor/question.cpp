#include "predictor/question.hpp"

#include <fmt/core.h>

#include <cmath>

#include "planner/run/running.hpp"
#include "project/variants/properties.hpp"
#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr size_t most_predicted_variants = 12;

std::string threads_variant_of(const Settings& settings) {
  Words spellings{variable("OMP_NUM_THREADS", settings.env), "{threads}"};
  for (const Platform& platform : settings.declared.platforms)
    spellings.push_back(variable("OMP_NUM_THREADS", platform.env));
  for (const Variant& variant : settings.declared.variants) {
    if (is_among("{" + variant.name + "}", spellings)) return variant.name;
  }
  return "";
}

std::vector<Values> variants_with(const Values& pinned, const SizeQuestion& question,
                                  const Settings& settings, const fs::path& root) {
  Values input = question.input;
  for (const Input& each : settings.declared.inputs) {
    if (!each.usual_properties.empty()) input.merge(describe_file(each, input.at(each.name), root));
  }
  std::vector<Values> variants;
  for (Values values : combinations_for(settings, input)) {
    if (question.threads > 0 && values.contains(question.threads_variant))
      values[question.threads_variant] = "1";
    if (std::ranges::includes(values, pinned) && !is_among(values, variants)) variants.push_back(values);
  }
  if (variants.empty())
    throw UsageError("no variant that can run here" +
                     (settings.declared.constraints.empty() ? ""
                                                            : ", and that the constraints allow on " +
                                                                  printable(describe(question.input)) + ",") +
                     " has " + printable(describe(pinned)));
  if (variants.size() > most_predicted_variants) {
    throw UsageError(fmt::format(
        "there are {} variants, and the limit for a prediction is {}; choose with, say, {}", variants.size(),
        most_predicted_variants, printable(describe({*variants.front().begin()}))));
  }
  return variants;
}

// The size is that of a matrix that was given. Without one, it is the numeric input that was given furthest
// beyond its usual value, or else the first one.
void find_size(const Values& given, const Settings& settings, SizeQuestion& question) {
  double furthest = -1;
  const bool gives_number = std::ranges::any_of(
      settings.declared.inputs, [&](const Input& each) { return each.range && given.contains(each.name); });
  for (const Input& input : settings.declared.inputs) {
    if (!input.files.empty() && given.contains(input.name) &&
        (!gives_number || settings.sample || lowercase(input.properties) == "matrix" ||
         contains(lowercase(given.at(input.name)), ".mtx")))
      return question.size_input.clear();
    if (!input.range) continue;
    const double value = *parse_number(question.input.at(input.name));
    const double beyond = given.contains(input.name)
                              ? std::abs(value) / std::max(std::abs(*parse_number(input.usual)), 1e-9)
                              : 0;
    if (beyond <= furthest) continue;
    furthest = beyond;
    question.size_input = input.name;
    question.size = value;
    question.size_given = given.contains(input.name);
  }
  if (!question.size_input.empty() && question.size <= 0)
    throw UsageError(fmt::format("{}={}: a size must be above 0", question.size_input, question.size));
}

}  // namespace

SizeQuestion parse_question(const Words& assignments, const Settings& settings, const fs::path& root) {
  const Declarations& declared = settings.declared;
  SizeQuestion question{.threads_variant = threads_variant_of(settings)};
  Words for_inputs;
  Values pinned;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const std::string name(trim(assignment.substr(0, equals)));
    const std::string value = equals != std::string::npos ? assignment.substr(equals + 1) : "";
    if (std::ranges::count(declared.inputs, name, &Input::name) > 0 && name == "threads")
      question.threads_variant = name;
    if (name == "threads" || (name == question.threads_variant && !name.empty())) {
      question.threads = parse_number(value).value_or(0);
      if (question.threads < 1 || question.threads != std::round(question.threads))
        throw UsageError(
            fmt::format("\"{}\" must give a whole number of threads, 1 or more", printable(assignment)));
    } else if (name == platform_variant || std::ranges::count(declared.variants, name, &Variant::name) > 0) {
      pinned[name] = value;
    } else if (!declared.inputs.empty() && std::ranges::count(declared.inputs, name, &Input::name) == 0) {
      Words names{"threads"};
      for (const Input& input : declared.inputs) names.push_back(input.name);
      for (const Variant& variant : declared.variants) names.push_back(variant.name);
      throw UsageError(
          fmt::format("\"{}\" must be NAME=VALUE, for one of: {}", printable(assignment), join(names, ", ")));
    } else {
      for_inputs.push_back(assignment);
    }
  }
  if (!for_inputs.empty() && declared.inputs.empty()) {
    throw UsageError(fmt::format(
        R"("{}" is no input; a matrix is its own size, and another is declared in {}, as in "run": "./app {{n}}", "inputs": {{"n": {{"min": 1000, "max": 1e9}}}})",
        printable(for_inputs.front()), settings_file));
  }
  const Values given = parse_assignments(for_inputs, declared.inputs, false);
  question.input = given;
  for (const Input& input : declared.inputs) {
    if (input.name != question.threads_variant || question.threads == 0)
      question.input.emplace(input.name, input.usual);
  }
  Settings sizes = settings;
  std::erase_if(sizes.declared.inputs, [&](const Input& input) { return input.name == "threads"; });
  find_size(given, sizes, question);
  question.variants = variants_with(pinned, question, settings, root);
  if (sizes.declared.inputs.size() < declared.inputs.size() && question.threads > 0) {
    for (Values& values : question.variants) values["threads"] = "1";
  }
  return question;
}

}  // namespace autobuild
