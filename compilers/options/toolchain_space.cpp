#include "compilers/options/toolchain_space.hpp"

#include "compilers/options/user_options.hpp"

namespace autobuild {
namespace {

// Whether one word of a row's `needs` holds. Without `options`, every word that depends on options is taken
// to hold.
bool holds(std::string_view need, const OptionConditions& conditions, const Options* options) {
  if (const size_t bar = need.find('|'); bar != std::string_view::npos)
    return holds(need.substr(0, bar), conditions, options) ||
           holds(need.substr(bar + 1), conditions, options);
  const bool wanted = !need.starts_with('!');
  need.remove_prefix(wanted ? 0 : 1);
  if (need.starts_with('+')) return conditions.contains(std::string(need.substr(1))) == wanted;
  if (options == nullptr) return true;
  const size_t equals = need.find('=');
  const auto found = options->find(std::string(need.substr(0, equals)));
  return (found != options->end() &&
          (equals == std::string_view::npos || found->second == need.substr(equals + 1))) == wanted;
}

bool is_safe(const OptionRow& row, const Effects& harmless) {
  return !row.effects.empty() && std::ranges::includes(harmless, row.effects);
}

}  // namespace

bool is_allowed(const OptionRow& row, const SupportedFlags& supported, const Words& allowed) {
  // One flag of several does not allow the others.
  Words names = allowed;
  for (const Language language : supported.languages) {
    const Words flags = supported.flags_of(row, language);
    for (size_t index = 1; index < flags.size(); ++index) std::erase(names, flags[index]);
  }
  return is_named(row, supported, names);
}

bool is_named(const OptionRow& row, const SupportedFlags& supported, const Words& names) {
  // The names that a user knows it by.
  Words spelled;
  if (row.option == "pgo") spelled = {"-fprofile-use"};
  if (row.option == "target") spelled = {"-march=native"};
  if (row.option == "heap" || row.option == "blas") spelled = {"-l" + row.value, row.value};
  append(spelled, {row.option, row.option + "=" + row.value});
  append(spelled, split(row.flags.foreign));
  for (const Language language : supported.languages) append(spelled, supported.flags_of(row, language));
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name != "-mllvm" && std::ranges::any_of(spelled, [&](const std::string& flag) {
             return flag == name || flag.starts_with(name + "=");
           });
  });
}

bool is_forbidden(const OptionRow& row, const SupportedFlags& supported, const Words& never) {
  return is_named(row, supported, never) || (row.group == "arithmetic" && is_among("-ffast-math", never));
}

std::vector<OptionRow> rows_within(const SpaceLimits& limits) {
  std::vector<OptionRow> rows(option_table().begin(), option_table().end());
  for (const std::string& flags : limits.tried) rows.push_back(user_row(flags));
  std::erase_if(rows, [&](const OptionRow& row) {
    return (limits.outlines_only && row.use == Use::refinement && !row.option.starts_with(user_option)) ||
           !std::ranges::all_of(split(row.needs), [&](const std::string& need) {
             return holds(need, limits.conditions, nullptr);
           });
  });
  std::set<std::pair<std::string, std::string>> values;
  for (const auto& [combination, scope] : limits.combinations)
    values.insert(combination.begin(), combination.end());
  // Another algorithm or platform can do far more than any flag.
  for (const auto& [option, value] : values)
    rows.push_back({.option = option,
                    .value = value,
                    .effects = {Effect::chosen},
                    .prior = {0, 0.4},
                    .group = "variants",
                    .scope = Scope::variant});
  return rows;
}

ToolchainSpace::ToolchainSpace(const SupportedFlags& supported, const SpaceLimits& limits)
    : toolchain_(supported.toolchain.name()),
      conditions_(limits.conditions),
      combinations_(limits.combinations) {
  if (limits.fixed_target) required_.insert("target");
  for (const OptionRow& row : rows_within(limits)) {
    if (row.use == Use::required) required_.insert(row.option);
    if (!supported.offers(row) || is_forbidden(row, supported, limits.never)) continue;
    if (!is_safe(row, limits.harmless) && !is_allowed(row, supported, limits.allowed)) {
      withheld_.push_back(row);
      continue;
    }
    if (places_.emplace(std::pair(row.option, row.value), rows_.size()).second) rows_.push_back(row);
  }
}

const OptionRow* ToolchainSpace::row(const Choice& choice) const {
  const auto found = places_.find({choice.option, choice.value});
  return found != places_.end() ? &rows_[found->second] : nullptr;
}

bool ToolchainSpace::needs_hold(const OptionRow& row, const Options& options) const {
  return row.needs.empty() || std::ranges::all_of(split(row.needs), [&](const std::string& need) {
           return holds(need, conditions_, &options);
         });
}

std::vector<Configuration> ToolchainSpace::outlines() const {
  std::vector<Configuration> all{{.toolchain = toolchain_}};
  if (foreign_reach(all.front())) return all;
  for (const OptionRow& row : rows_) {
    if (row.use != Use::required && row.use != Use::outline) continue;
    for (size_t index = 0, count = all.size(); index < count; ++index) {
      if (!all[index].has(row.option) && needs_hold(row, all[index].options))
        all.push_back(all[index].with({row.option, row.value, ""}));
    }
  }
  std::erase_if(all, [&](const Configuration& each) {
    return !std::ranges::all_of(required_, [&](const std::string& option) { return each.has(option); });
  });
  return all;
}

std::optional<Scope> ToolchainSpace::foreign_reach(const Configuration& configuration) const {
  const auto found = combinations_.find(configuration.variants());
  return found != combinations_.end() ? found->second : std::nullopt;
}

bool ToolchainSpace::admits(const Configuration& configuration, const Choice& choice) const {
  if (choice.option.starts_with(variant_option))
    return choice.file.empty() && combinations_.contains(configuration.variants());
  // The counts for BOLT and for context-sensitive PGO are made with one compiler.
  if (configuration.has_second_compiler(choice.file))
    return configuration.second_toolchain() != toolchain_ && !configuration.has("bolt") &&
           !configuration.has("pgo", "context") && !foreign_reach(configuration);
  const OptionRow* chosen = row(choice);
  const bool is_foreign = chosen != nullptr && chosen->scope >= Scope::cuda;
  if (foreign_reach(configuration) != (is_foreign ? std::optional(chosen->scope) : std::nullopt))
    return false;
  if (choice.file.empty()) return chosen != nullptr && needs_hold(*chosen, configuration.options);
  // With LTO, the code is generated at the link, where one file's own flags no longer count.
  if (configuration.has("lto") || configuration.has(choice.option, choice.value)) return false;
  if (choice.value != left_out) {
    return chosen != nullptr && chosen->scope == Scope::file &&
           needs_hold(*chosen, configuration.of_file(choice.file).options);
  }
  const OptionRow* usual = configuration.has(choice.option)
                               ? row({choice.option, configuration.options.at(choice.option), ""})
                               : nullptr;
  return usual != nullptr && usual->scope == Scope::file && !is_required(choice.option);
}

Configuration ToolchainSpace::settle(Configuration configuration) const {
  configuration.toolchain = toolchain_;
  for (const auto& [option, value] : configuration.options) {
    if (!admits(configuration, {option, value, ""}))
      return settle(configuration.without({option, value, ""}));
  }
  for (const auto& [file, own] : configuration.files) {
    for (const auto& [option, value] : own) {
      // This also holds for the options of a second compiler, which need not be in this space.
      if (const OptionRow* chosen = find_row(option, value);
          chosen != nullptr && !needs_hold(*chosen, configuration.of_file(file).options))
        return settle(configuration.without({option, value, file}));
      if (!admits(configuration, {option, value, file}))
        return settle(
            configuration.without({own.contains(compiler_option) ? compiler_option : option, value, file}));
    }
  }
  return configuration;
}

// Changes a variant. It takes the nearest allowed combination with that value, since a constraint may tie
// other variants to it.
Configuration ToolchainSpace::vary(Configuration configuration, const Choice& choice) const {
  const Options present = configuration.variants();
  Options wanted = configuration.with(choice).variants();
  if (!combinations_.contains(wanted)) {
    std::optional<std::pair<size_t, Options>> nearest;
    for (const auto& [combination, scope] : combinations_) {
      const auto value = combination.find(choice.option);
      const bool fits = choice.value == left_out
                            ? std::ranges::includes(wanted, combination)
                            : value != combination.end() && value->second == choice.value;
      if (!fits) continue;
      Options differences;
      std::ranges::set_symmetric_difference(combination, wanted,
                                            std::inserter(differences, differences.end()));
      if (!nearest || differences.size() < nearest->first) nearest = {differences.size(), combination};
    }
    wanted = nearest ? nearest->second : present;
  }
  for (const auto& [option, value] : present) configuration.options.erase(option);
  configuration.options.merge(wanted);
  for (const std::string& option : required_) {
    const auto last = std::find_if(rows_.rbegin(), rows_.rend(),
                                   [&](const OptionRow& each) { return each.option == option; });
    if (last != rows_.rend()) configuration.options.emplace(option, last->value);
  }
  return settle(configuration);
}

Configuration ToolchainSpace::apply(const Configuration& configuration, const Choice& choice) const {
  if (choice.option.starts_with(variant_option))
    return choice.file.empty() ? vary(configuration, choice) : configuration;
  if (configuration.has_second_compiler(choice.file)) return configuration;
  const bool removes = choice.value == left_out;
  if (removes && is_required(choice.option)) return configuration;
  Configuration changed = configuration.with(choice);
  if (removes) return settle(changed);
  if (const OptionRow* chosen = row(choice); chosen != nullptr && choice.file.empty()) {
    for (const std::string& need : split(chosen->needs)) {
      if (need.starts_with('!') && !holds(need, conditions_, &changed.options))
        changed.options.erase(split(need, "!=").front());
    }
  }
  changed = settle(changed);
  return changed.of_file(choice.file).has(choice.option, choice.value) ? changed : configuration;
}

Configuration ToolchainSpace::without(const Configuration& configuration, const Choice& choice) const {
  return choice.file.empty() ? apply(configuration, {choice.option, std::string(left_out), ""})
                             : settle(configuration.without(choice));
}

std::optional<Configuration> ToolchainSpace::without_contraction(const Configuration& configuration) const {
  Configuration repaired = configuration;
  for (const OptionRow& each : rows_) {
    if (each.use == Use::repair) repaired = apply(repaired, {each.option, each.value, ""});
  }
  return repaired != configuration ? std::optional(repaired) : std::nullopt;
}

bool is_standard_recipe(const Configuration& configuration) {
  Words recipes{"O3", "O3 target=host", "O3 target=host lto pgo"};
  if (configuration.family() == Family::gcc)
    append(recipes, {"O2", "O3 target=host unroll lto", "O3 target=host vector-width=512"});
  if (configuration.family() == Family::clang) recipes.emplace_back("O3 target=host polly");
  return std::ranges::any_of(recipes, [&](const std::string& recipe) {
    return describe(configuration) == configuration.toolchain + " " + recipe;
  });
}

Configuration outline_of(const Configuration& configuration) {
  Configuration outline{.toolchain = configuration.toolchain};
  for (const OptionRow* row : rows_of(configuration)) {
    const OptionRow* usual = row->use == Use::refinement ? find_row(row->option, "on") : row;
    if (usual != nullptr && (usual->use == Use::outline || usual->use == Use::required))
      outline.options[usual->option] = usual->value;
  }
  return outline;
}

}  // namespace autobuild
