#include "tuner/space/variants.hpp"

#include "support/process/process.hpp"

namespace autobuild {
namespace {

// A user's value may be the very word that removes an option from a configuration, so that word is escaped.
std::string as_option_value(const std::string& value) {
  return value == left_out || value.starts_with('\\') ? '\\' + value : value;
}

std::string gpu_architecture() {
  const Words lines =
      split(capture({.argv = split("nvidia-smi --query-gpu=compute_cap --format=csv,noheader")}).text);
  return lines.empty() ? "" : "sm_" + replace_all(lines.front(), ".", "");
}

}  // namespace

Values values_of(const Configuration& configuration) {
  Values values;
  for (const auto& [option, value] : configuration.variants())
    values[option.substr(variant_option.size())] = value.substr(value.starts_with('\\') ? 1 : 0);
  for (const OptionRow* row : rows_of(configuration)) {
    if (row->flags.foreign.empty()) continue;
    std::string& flags = values[row->scope == Scope::jvm ? jvm_options : nvcc_options];
    flags += (flags.empty() ? "" : " ") + row->flags.foreign;
  }
  return values;
}

void add_variants(const Settings& settings, SpaceLimits& limits) {
  limits.combinations.clear();
  const std::vector<Values> all = combinations(settings);
  const Platform* baseline = platform_of(settings, all.front());
  const Values* first = &all.front();  // The first combination of the current platform.
  for (const Values& values : all) {
    const Platform* platform = platform_of(settings, values);
    if (platform != platform_of(settings, *first)) first = &values;
    Options options;
    for (const auto& [name, value] : values) {
      if (name == platform_variant ? platform != baseline : value != first->at(name))
        options[std::string(variant_option) + name] = as_option_value(value);
    }
    std::optional<Scope>& scope = limits.combinations[options];
    if (platform == nullptr || !platform->is_foreign()) continue;
    scope = platform->kind == PlatformKind::jvm ? Scope::jvm : Scope::cuda;
    if (limits.conditions.insert(name_of(platform->kind)).second && scope == Scope::cuda)
      limits.conditions.insert(gpu_architecture());
  }
}

std::string usual_inputs(const Settings& settings) {
  Values values;
  for (const Input& input : settings.declared.inputs) values[input.name] = input.usual;
  return describe(values);
}

}  // namespace autobuild
