#include "datasets/format.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr int format_version = 1;

Json start_line(const ProgramRecord& record, std::string_view kind) {
  return {{"version", format_version},
          {"kind", kind},
          {"program", record.program},
          {"processor_type", record.processor.type()}};
}

void add_functions(Json& line, const std::vector<FunctionRow>& functions) {
  for (auto [id, time, code] : functions) {
    for (auto& [name, value] : code) value = rounded(value);
    line["functions"].push_back({{"id", id}, {"time", rounded(time)}, {"code", code}});
  }
}

Json profile_line(const ProgramRecord& record) {
  Json line = start_line(record, "profile");
  const auto& [suite, version, family, application] = record.origin;
  if (record.origin != Origin())
    line["origin"] = {{"suite", suite}, {"version", version}, {"family", family}};
  if (application) line["origin"]["application"] = true;
  line["processor"] = record.processor;
  line["features"] = Json::object();
  line["simulated"] = Json::array();
  for (const auto& [name, value] : record.features.values) {
    if (!std::isfinite(value)) continue;
    line["features"][name] = rounded(value);
    if (record.features.simulated.contains(name)) line["simulated"].push_back(name);
  }
  line["baseline_seconds"] = rounded(record.baseline_seconds);
  add_functions(line, record.functions);
  return line;
}

Json measurement_line(const ProgramRecord& record, const Measurement& measurement) {
  Json line = start_line(record, "measurement");
  line["configuration"] = measurement.configuration;
  line["status"] = name_of(measurement.status);
  if (measurement.speedup) line["speedup"] = rounded(*measurement.speedup);
  if (const auto& sets = measurement.sets) line["sets"] = rounded(std::vector(sets->begin(), sets->end()));
  if (measurement.common) line["common"] = true;
  if (measurement.keeps_semantics) line["keeps_semantics"] = true;
  line["runs"] = measurement.runs;
  line["seconds"] = rounded(measurement.seconds);
  line["build_seconds"] = rounded(measurement.build_seconds);
  if (!measurement.cause.empty()) line["cause"] = measurement.cause;
  add_functions(line, measurement.functions);
  return line;
}

void require(bool holds, const std::string& complaint) {
  if (!holds) throw UsageError(complaint);
}

std::string name_at(const Json& line, const std::string& key) {
  std::string name = line.at(key);
  require(!name.empty(), fmt::format("\"{}\" is empty", key));
  return name;
}

std::vector<double> times_at(const Json& line, const std::string& key) {
  std::vector<double> times = line.value(key, std::vector<double>());
  for (const double time : times) require(time >= 0, fmt::format("\"{}\" holds a negative time", key));
  return times;
}

std::vector<FunctionRow> functions_at(const Json& line) {
  std::vector<FunctionRow> functions;
  for (const Json& each : line.value("functions", Json::array())) {
    functions.push_back({name_at(each, "id"), each.at("time"), each.value("code", CodeFeatures())});
    require(functions.back().time >= 0, "\"functions\" holds a negative time");
  }
  return functions;
}

ProfileLine parse_profile(const Json& line) {
  ProfileLine profile{.processor = line.at("processor"),
                      .baseline_seconds = times_at(line, "baseline_seconds"),
                      .functions = functions_at(line)};
  line.at("features").get_to(profile.features.values);
  profile.features.simulated = line.value("simulated", std::set<std::string>());
  if (line.contains("origin")) {
    const Json& origin = line["origin"];
    profile.origin = {origin.value("suite", ""), origin.value("version", ""), origin.value("family", ""),
                      origin.value("application", false)};
  }
  return profile;
}

// JSON has no infinity or NaN: writers put null, and the parser refuses a number that overflows.
bool is_speedup(const Json& value) { return value.is_number() && value > 0; }

Measurement parse_measurement(const Json& line) {
  const std::string status_name = line.at("status");
  const std::optional<TrialStatus> status = trial_status_named(status_name);
  require(status.has_value(), fmt::format("\"{}\" is not a status", printable(status_name)));
  const double runs = line.value("runs", 0.0);
  require(runs >= 0 && runs <= std::numeric_limits<int>::max(), "\"runs\" is not a count");
  Measurement measurement{.configuration = line.at("configuration"),
                          .status = *status,
                          .runs = static_cast<int>(runs),
                          .seconds = times_at(line, "seconds"),
                          .build_seconds = line.value("build_seconds", 0.0),
                          .common = line.value("common", false),
                          .keeps_semantics = line.value("keeps_semantics", false),
                          .cause = line.value("cause", ""),
                          .functions = functions_at(line)};
  if (line.contains("speedup")) {
    require(is_speedup(line["speedup"]), "\"speedup\" is not a finite, positive number");
    measurement.speedup = line["speedup"].get<double>();
  }
  if (line.contains("sets")) {
    const Json& sets = line["sets"];
    require(sets.is_array() && sets.size() == 2 && is_speedup(sets[0]) && is_speedup(sets[1]),
            "\"sets\" is not two finite, positive numbers");
    measurement.sets = sets.get<Sets>();
  }
  return measurement;
}

DatasetLine parse_fields(const Json& line) {
  DatasetLine parsed{.program = name_at(line, "program"), .processor_type = name_at(line, "processor_type")};
  const std::string kind = line.at("kind");
  if (kind == "measurement") {
    parsed.content = parse_measurement(line);
    return parsed;
  }
  require(kind == "profile", fmt::format("\"{}\" is not a kind of line", printable(kind)));
  ProfileLine profile = parse_profile(line);
  require(profile.processor.type() == parsed.processor_type,
          "\"processor\" is not of the \"processor_type\"");
  parsed.content = std::move(profile);
  return parsed;
}

}  // namespace

std::string format_record(const ProgramRecord& record) {
  std::string text = dump_json(profile_line(record), -1) + "\n";
  for (const Measurement& measurement : record.measurements) {
    text += dump_json(measurement_line(record, measurement), -1) + "\n";
  }
  return text;
}

DatasetLine parse_dataset_line(std::string_view text, const std::string& origin) {
  const Json line = [&] {
    try {
      return parse_json(text, origin);
    } catch (const UsageError& error) {
      // The parser sees one line, and its "line 1" would contradict the origin.
      throw UsageError(replace_all(error.what(), "at line 1, column", "at column"));
    }
  }();
  require_version(line, format_version, origin);
  try {
    return parse_fields(line);
  } catch (const UsageError& error) {
    throw UsageError(origin + ": " + error.what());
  } catch (const Json::exception& error) {
    throw UsageError(origin + ": " + message_of(error));
  }
}

double rounded(double value) {
  const std::string text = fmt::format("{:.5g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::vector<double> rounded(std::vector<double> values) {
  for (double& value : values) value = rounded(value);
  return values;
}

}  // namespace autobuild
