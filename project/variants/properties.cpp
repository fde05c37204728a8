#include "project/variants/properties.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "project/variants/availability.hpp"
#include "sparse/shape.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/process/process.hpp"

namespace autobuild {
namespace {

constexpr size_t most_properties = 32;
constexpr uintmax_t largest_description = 1 << 20;

Values properties_of_object(const Json& object) {
  Values properties;
  for (const auto& item : object.items()) {
    if (item.value().is_primitive() && !item.value().is_null())
      properties[item.key()] =
          item.value().is_string() ? item.value().get<std::string>() : dump_json(item.value());
  }
  return properties;
}

Values properties_of_lines(std::string_view text, const std::string& origin) {
  Values properties;
  for (const std::string& line : split(text, "\r\n")) {
    // A line such as "n=5 m=6" holds two properties.
    const Words words = split(line, " \t,;");
    const bool several =
        std::ranges::all_of(words, [](const std::string& word) { return contains(word, "="); });
    for (const std::string& pair : several ? words : Words{std::string(trim(line))}) {
      const size_t mark = pair.find_first_of("=:");
      const size_t end = mark != std::string::npos ? mark : pair.find_first_of(" \t,;");
      if (end == std::string::npos)
        throw UsageError(
            fmt::format("{} printed \"{}\", which is no name and value", origin, printable(pair, 60)));
      properties[std::string(trim(pair.substr(0, end)))] = trim(pair.substr(end + 1));
    }
  }
  return properties;
}

// The result is cached, since `run` needs it every time and a large matrix takes minutes to read.
Values properties_of_matrix(const fs::path& file) {
  const fs::path kept =
      cache_home() / "matrices" /
      hash_of(fmt::format("{} {} {} {}", AUTOBUILD_VERSION, fs::canonical(file).string(), fs::file_size(file),
                          fs::last_write_time(file).time_since_epoch().count()));
  if (!fs::exists(kept)) write_atomically(kept, dump_json(shape_of(SparseMatrix(fs::proximate(file)))));
  return properties_of_object(read_json(kept));
}

}  // namespace

Values parse_properties(const std::string& text, const std::string& origin) {
  const std::string_view body = trim(std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  Values properties;
  for (const auto& [spelled, value] : body.starts_with('{') ? properties_of_object(parse_json(body, origin))
                                                            : properties_of_lines(body, origin)) {
    const std::string name = lowercase(join(split(spelled, " \t-"), "_"));
    if (!is_name(name))
      throw UsageError(
          fmt::format("{} printed \"{}\", which is no property's name", origin, printable(spelled, 60)));
    properties[name] = value;
  }
  if (properties.empty()) throw UsageError(origin + " printed no property, such as \"rows 100\"");
  if (properties.size() > most_properties)
    throw UsageError(fmt::format("{} printed more than the limit of {} properties", origin, most_properties));
  return properties;
}

Values describe_file(const Input& input, const std::string& file, const fs::path& root) {
  if (!fs::is_regular_file(root / file))
    throw UsageError(fmt::format("{}={}: {}", input.name, printable(file),
                                 fs::exists(root / file) ? "not a regular file" : "no such file"));
  Values described{{input.name, file}, {input.name + ".bytes", std::to_string(fs::file_size(root / file))}};
  if (input.properties.empty()) return described;
  if (lowercase(input.properties) == "matrix") {
    for (const auto& [name, value] : properties_of_matrix(root / file))
      described[input.name + "." + name] = value;
    return described;
  }
  std::string command = fill_placeholders(input.properties, described, Syntax::shell);
  if (command == input.properties) command += " " + shell_quote(file);
  const TemporaryDirectory scratch;
  const Command describing{.argv = shell(command),
                           .directory = root,
                           .output = scratch.path() / "output",
                           .errors = scratch.path() / "errors"};
  const std::string origin = "`" + printable(command) + "`";
  if (const Exit exit = run(describing); !exit.ok())
    throw Failure(fmt::format("{} {}\n{}", origin, exit.describe(), tail_of(describing.errors)));
  if (fs::file_size(describing.output) > largest_description)
    throw UsageError(origin + " printed more than the limit of 1 MiB");
  for (const auto& [name, value] : parse_properties(read_file(describing.output), origin))
    described[input.name + "." + name] = value;
  return described;
}

std::vector<Values> describe_files(const Settings& settings, const fs::path& root) {
  std::vector<Values> all;
  for (const Input& input : settings.declared.inputs) {
    const size_t first = all.size();
    for (const std::string& file : files_of(input, root)) {
      all.push_back(describe_file(input, file, root));
      if (std::ranges::equal(all.back(), all[first], {}, &Values::value_type::first,
                             &Values::value_type::first))
        continue;
      throw UsageError(fmt::format("`{}` names other properties for {} than for {}",
                                   printable(input.properties), printable(file),
                                   printable(all[first].at(input.name))));
    }
  }
  return all;
}

}  // namespace autobuild
