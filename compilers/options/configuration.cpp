#include "compilers/options/configuration.hpp"

#include <nlohmann/json.hpp>

#include "compilers/options/option_table.hpp"
#include "support/text/text.hpp"

namespace autobuild {

bool Configuration::has(const std::string& option, const std::string& value) const {
  const auto found = options.find(option);
  return found != options.end() && found->second == value;
}

std::vector<Choice> Configuration::choices() const {
  std::vector<Choice> all;
  all.reserve(options.size());
  for (const auto& [option, value] : options) all.push_back({option, value, ""});
  // They are sorted in the table's order, and those that are not in the table come last.
  const auto place = [](const Choice& choice) {
    const OptionRow* row = find_row(choice.option, choice.value);
    return row != nullptr ? row - option_table().data() : std::ssize(option_table());
  };
  std::ranges::stable_sort(all, {}, place);
  for (const auto& [file, own] : files) {
    for (const auto& [option, value] : own) all.push_back({option, value, file});
  }
  return all;
}

Configuration Configuration::with(const Choice& choice) const {
  Configuration changed = *this;
  (choice.file.empty() ? changed.options : changed.files[choice.file])[choice.option] = choice.value;
  if (changed.has(choice.option, std::string(left_out))) changed.options.erase(choice.option);
  return changed;
}

Configuration Configuration::without(const Choice& choice) const {
  Configuration changed = *this;
  if (choice.option == "level" && has_second_compiler(choice.file)) return changed;
  (choice.file.empty() ? changed.options : changed.files[choice.file]).erase(choice.option);
  if (choice.option == compiler_option) changed.files.erase(choice.file);
  std::erase_if(changed.files, [](const auto& file) { return file.second.empty(); });
  return changed;
}

std::string Configuration::second_toolchain() const {
  for (const auto& [file, own] : files) {
    if (own.contains(compiler_option)) return own.at(compiler_option);
  }
  return "";
}

Configuration Configuration::with_one_compiler() const {
  Configuration changed = *this;
  std::erase_if(changed.files, [](const auto& file) { return file.second.contains(compiler_option); });
  return changed;
}

bool Configuration::needs_profile() const {
  return has("pgo") || has("bolt") ||
         std::ranges::any_of(files, [](const auto& file) { return file.second.contains("pgo"); });
}

Configuration Configuration::of_file(const std::string& file) const {
  Configuration own{toolchain, options, {}};
  if (has_second_compiler(file)) {
    own.toolchain = second_toolchain();
    std::erase_if(own.options, [](const auto& each) {
      return !matches_any(each.first, "target contract") && !each.first.starts_with(user_option) &&
             !each.first.starts_with(variant_option);
    });
  }
  if (const auto found = files.find(file); found != files.end()) {
    for (const auto& [option, value] : found->second) own = own.with({option, value, ""});
  }
  own.options.erase(compiler_option);
  return own;
}

bool Configuration::is_general() const {
  return files.empty() && variants().empty() &&
         std::ranges::none_of(options, [](const auto& each) { return each.first.starts_with(user_option); });
}

Options Configuration::variants() const {
  Options variants;
  for (auto each = options.lower_bound(std::string(variant_option));
       each != options.end() && each->first.starts_with(variant_option); ++each)
    variants.insert(*each);
  return variants;
}

std::string describe(const Choice& choice) {
  const auto& [option, value, file] = choice;
  // A variant's name is put in braces, since it may be the same as an option's.
  if (option.starts_with(variant_option)) return "{" + option.substr(variant_option.size()) + "}=" + value;
  const bool speaks_for_itself = (option == "level" || option.starts_with(user_option)) && value != left_out;
  return (speaks_for_itself ? value
          : value == "on"   ? option
                            : option + "=" + value) +
         (file.empty() ? "" : "@" + file);
}

std::string describe(const Configuration& configuration) {
  std::string text = configuration.toolchain;
  for (const Choice& choice : configuration.choices()) text += " " + describe(choice);
  return text;
}

std::map<std::string, double> encode(const Configuration& configuration) {
  // Models learn from GCC and Clang. Another vendor's compiler counts as the nearer of them.
  std::map<std::string, double> columns{
      {is_clang_based(configuration.family()) ? "family=clang" : "family=gcc", 1}};
  for (const auto& [option, value] : configuration.options) columns[option + "=" + value] = 1;
  return columns;
}

void to_json(Json& json, const Configuration& configuration) {
  json = {{"toolchain", configuration.toolchain}, {"options", configuration.options}};
  if (!configuration.files.empty()) json["files"] = configuration.files;
}

void from_json(const Json& json, Configuration& configuration) {
  json.at("toolchain").get_to(configuration.toolchain);
  json.at("options").get_to(configuration.options);
  if (json.contains("files")) json["files"].get_to(configuration.files);
}

}  // namespace autobuild
