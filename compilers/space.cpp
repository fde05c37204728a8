#include "compilers/space.hpp"

namespace autobuild {
namespace {

bool is_forbidden(const OptionRow& row, const Abilities& abilities, const Words& never) {
  const Flags flags =
      abilities.spell({abilities.toolchain.name(), {{std::string(row.option), std::string(row.value)}}});
  Words spelled = row.option == "pgo" ? Words{"-fprofile-use"} : Words();
  if (row.option == "target") spelled.emplace_back("-march=native");
  for (const auto& [language, words] : flags.compile) append(spelled, words);
  return std::ranges::any_of(split(join(never)), [&](const std::string& unwanted) {
    return unwanted != "-mllvm" && std::ranges::any_of(spelled, [&](const std::string& flag) {
             return flag == unwanted || flag.starts_with(unwanted + "=");
           });
  });
}

}  // namespace

std::vector<Configuration> enumerate_configurations(const Abilities& abilities, const SpaceLimits& limits) {
  std::vector<Configuration> space{{.toolchain = abilities.toolchain.name()}};
  std::set<std::string> required;
  if (limits.fixed_target) required.insert("target");
  for (const OptionRow& row : option_table()) {
    const std::string option(row.option);
    if (row.use == Use::required) required.insert(option);
    if (row.use == Use::repair || !abilities.offers(row) || is_forbidden(row, abilities, limits.never))
      continue;
    if (!row.needs_isa.empty() && !limits.isa.contains(std::string(row.needs_isa))) continue;
    for (size_t index = 0, count = space.size(); index < count; ++index) {
      Configuration extended = space[index];
      if (extended.has(option) || !(row.needs_option.empty() || extended.has(std::string(row.needs_option))))
        continue;
      extended.options[option] = row.value;
      space.push_back(extended);
    }
  }
  std::erase_if(space, [&](const Configuration& configuration) {
    return !std::ranges::all_of(required,
                                [&](const std::string& option) { return configuration.has(option); });
  });
  return space;
}

std::optional<Configuration> without_contraction(const Configuration& configuration,
                                                 const Abilities& abilities) {
  if (std::ranges::none_of(rows_of(configuration), &OptionRow::changes_rounding)) return std::nullopt;
  Configuration repaired = configuration;
  for (const OptionRow& row : option_table()) {
    if (row.use == Use::repair && abilities.offers(row))
      repaired.options[std::string(row.option)] = row.value;
  }
  return repaired != configuration ? std::optional(repaired) : std::nullopt;
}

Configuration training_configuration(const Configuration& configuration) {
  Configuration training = configuration;
  std::erase_if(training.options,
                [](const auto& option) { return !matches_any(option.first, "level target pgo"); });
  return training;
}

}  // namespace autobuild
