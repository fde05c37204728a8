#include "compilers/configuration.hpp"

#include <nlohmann/json.hpp>

#include "compilers/option_table.hpp"

namespace autobuild {

std::string describe(const Configuration& configuration) {
  std::string text = configuration.toolchain;
  for (const OptionRow* row : rows_of(configuration)) {
    const std::string option(row->option);
    const std::string value(row->value);
    text += " " + (option == "level" ? value : value == "on" ? option : option + "=" + value);
  }
  return text;
}

std::map<std::string, double> encode(const Configuration& configuration) {
  std::map<std::string, double> columns{{"family=" + std::string(name_of(configuration.family())), 1}};
  for (const auto& [option, value] : configuration.options) columns[option + "=" + value] = 1;
  return columns;
}

void to_json(Json& json, const Configuration& configuration) {
  json = {{"toolchain", configuration.toolchain}, {"options", configuration.options}};
}

void from_json(const Json& json, Configuration& configuration) {
  json.at("toolchain").get_to(configuration.toolchain);
  json.at("options").get_to(configuration.options);
}

}  // namespace autobuild
